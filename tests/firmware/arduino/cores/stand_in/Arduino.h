// The little of Arduino's API that the exported sketch uses.
#pragma once

#include <stdio.h>

struct StandInSerial {
  void begin(unsigned long) {}
  explicit operator bool() const { return true; }
  void print(const char* text) { printf("%s", text); }
  void print(double value, int digits) { printf("%.*f", digits, value); }
  void println(const char* text = "") { puts(text); }
};
extern StandInSerial Serial;

unsigned long millis();
unsigned long micros();
void setup();
void loop();
