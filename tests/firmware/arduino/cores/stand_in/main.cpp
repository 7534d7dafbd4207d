// Runs a sketch for one second of its own time.
#include "Arduino.h"

StandInSerial Serial;
static unsigned long now_us;

unsigned long millis() { return now_us / 1000; }
unsigned long micros() { return now_us; }

int main() {
  setup();
  for (; now_us <= 1000000; now_us += 1000) loop();
}
