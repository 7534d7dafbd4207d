/* Runs a board's STM32 start-up code on the host, against the chip's registers as its reference manual gives
 * them. It fails at any step that the manual forbids, and otherwise prints the state that the chip ends in.
 * An argument names a flag that never rises. It takes the place of registers.h, and has its own figures. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t get(uint32_t address);
static void put(uint32_t address, uint32_t value);
static void sleep_until_interrupt(uint32_t number) { printf("interrupt=%u\n", number); }
#define MOTESMITH_REGISTERS_H
#include "support.c"

#if defined(MOTESMITH_STM32F407) || defined(MOTESMITH_STM32F446)
#define IS_F4 1
#else
#define IS_F4 0
#endif
#ifdef MOTESMITH_STM32L4R5
#define IS_L4R5 1
#else
#define IS_L4R5 0
#endif

static const uint32_t rcc = IS_F4 ? 0x40023800 : 0x40021000, pwr = 0x40007000;
static const uint32_t acr = IS_F4 ? 0x40023C00 : 0x40022000, gpio = IS_F4 ? 0x40020000 : 0x48000000;
static const uint32_t uart = IS_L4R5 ? 0x40008000 : 0x40004400;
static const char* stuck = "";
static int on_pll, reads_since_write;

static uint32_t* cell(uint32_t address) {
  static uint32_t addresses[64], values[64], count;
  uint32_t i = 0;
  while (i < count && addresses[i] != address) ++i;
  if (i == count) addresses[count++] = address;
  return &values[i];
}

static uint32_t bits(uint32_t address, int low, int count) {
  return *cell(address) >> low & ((1u << count) - 1);
}

static void demand(int holds, const char* rule) {
  if (holds) return;
  fprintf(stderr, "broken: %s\n", rule);
  exit(1);
}

static double pll_mhz(void) {
  const uint32_t at = rcc + (IS_F4 ? 0x04 : 0x0C);
  demand(IS_F4 ? bits(at, 22, 1) == 0 : bits(at, 0, 2) == 2 && bits(rcc, 10, 1),
         "the PLL's source is a running HSI");
  const double in = 16.0 / (IS_F4 ? bits(at, 0, 6) : bits(at, 4, 4) + 1);
  const double vco = in * (IS_F4 ? bits(at, 6, 9) : bits(at, 8, 7));
  demand(IS_F4 ? in >= 1 && in <= 2 : in >= 4 && in <= 8, "the PLL's input is in range");
  demand(IS_F4 ? vco >= 192 && vco <= 432 : vco >= 64 && vco <= 344, "the VCO is in range");
  demand(IS_F4 ? bits(at, 24, 4) >= 2 && vco / bits(at, 24, 4) <= 48 : bits(at, 24, 1),
         "Q is slow, or R is on");
  return vco / (2 * (bits(at, IS_F4 ? 16 : 25, 2) + 1));
}

static double core_mhz(void) {
  const uint32_t divider = bits(rcc + 8, 4, 4);
  return (on_pll ? pll_mhz() : IS_F4 ? 16 : 4) / (divider < 8 ? 1 : 2 << (divider - 8));
}

static double bus_mhz(int bus) {
  const uint32_t divider = bits(rcc + 8, (IS_F4 ? 7 : 5) + 3 * bus, 3);
  return core_mhz() / (divider < 4 ? 1 : 2 << (divider - 4));
}

static void check_clocks(void) {
  const double mhz = core_mhz();
  demand(mhz <= (bits(acr, 0, 4) + 1) * (IS_F4 ? 30 : IS_L4R5 ? 20 : 16), "the flash keeps up");
  if (IS_F4) {
    const int over_drive = bits(pwr + 4, 17, 1);
    demand(mhz <= 168 || over_drive, "over 168 MHz needs over-drive");
    demand(bus_mhz(1) <= (over_drive ? 45 : 42) && bus_mhz(2) <= (over_drive ? 90 : 84), "the buses keep up");
  } else {
    demand(mhz <= 80 || !bits(pwr + 0x80, 8, 1), "over 80 MHz needs boost");
  }
}

static void check_clocked(uint32_t address) {
  const uint32_t apb1 = rcc + (IS_F4 ? 0x40 : 0x58);
  if (address - pwr < 0x400) demand(bits(apb1, 28, 1), "PWR has its clock");
  if (address - uart < 0x400)
    demand(IS_L4R5 ? bits(rcc + 0x5C, 0, 1) : bits(apb1, 17, 1), "the UART has its clock");
  if (address - gpio < 0x2000) {
    demand(bits(rcc + (IS_F4 ? 0x30 : 0x4C), (address - gpio) / 0x400, 1), "the port has its clock");
  }
}

static void raise_flag(const char* name, int cause, uint32_t address, int bit) {
  if (cause && strcmp(name, stuck) != 0) *cell(address) |= 1u << bit;
}

/* Flags rise only after a few reads, so code that does not wait for one is caught. */
static uint32_t get(uint32_t address) {
  check_clocked(address);
  if (++reads_since_write == 3) {
    raise_flag("hsi", !IS_F4 && bits(rcc, 8, 1), rcc, 10);
    raise_flag("pll", bits(rcc, 24, 1), rcc, 25);
    raise_flag("over-drive", IS_F4 && bits(pwr, 16, 1), pwr + 4, 16);
    raise_flag("over-drive switch", IS_F4 && bits(pwr, 17, 1) && bits(pwr + 4, 16, 1), pwr + 4, 17);
    raise_flag("uart", 1, uart + (IS_F4 ? 0 : 0x1C), 7);
    const double before_mhz = core_mhz();
    on_pll = bits(rcc + 8, 0, 2) == (IS_F4 ? 2 : 3) && strcmp(stuck, "switch") != 0;
    demand(IS_F4 || before_mhz > 4 || core_mhz() <= 80, "an L4 passes 80 MHz by way of half speed");
    if (on_pll) *cell(rcc + 8) |= bits(rcc + 8, 0, 2) << 2;
    check_clocks();
  }
  return *cell(address);
}

static void put(uint32_t address, uint32_t value) {
  check_clocked(address);
  if (address == rcc + (IS_F4 ? 0x04 : 0x0C)) demand(!bits(rcc, 24, 1), "the PLL is set while it is off");
  if (address == rcc + 8 && (value & 2)) demand(bits(rcc, 25, 1), "the PLL is chosen once it has locked");
  if (address == uart + (IS_F4 ? 0x04 : 0x28)) printf("sent=%u\n", value);
  if (address - gpio < 0x2000 && address % 0x400 == 0x18) {
    const int pin = __builtin_ctz(value) % 16, port = 'A' + (address - gpio) / 0x400;
    demand(bits(address - 0x18, 2 * pin, 2) == 1, "the marker is an output");
    printf("%s=P%c%d\n", value >> 16 ? "low" : "high", port, pin);
  }
  *cell(address) = value;
  reads_since_write = 0;
  check_clocks();
}

static void print_uart(void) {
  const uint32_t port = gpio + (IS_L4R5 ? 0x1800 : 0), first = IS_L4R5 ? 7 : 2;
  for (uint32_t pin = first; pin < first + 2; ++pin) {
    demand(
        bits(port, 2 * pin, 2) == 2 && bits(port + 0x20 + pin / 8 * 4, pin % 8 * 4, 4) == (IS_L4R5 ? 8 : 7),
        "the UART has its pins");
  }
  demand(!IS_L4R5 || bits(pwr + 4, 9, 1), "port G has its supply");
  demand(*cell(uart + (IS_F4 ? 0x0C : 0)) == (IS_F4 ? 0x202C : 0x2D),
         "the UART is on, 8N1, and wakes the core");
  const int on_hsi = !IS_F4 && bits(rcc + 0x88, IS_L4R5 ? 10 : 2, 2) == 2;
  demand(!on_hsi || bits(rcc, 10, 1), "the UART's clock runs");
  const uint32_t divisor = *cell(uart + (IS_F4 ? 0x08 : 0x0C));
  demand(IS_L4R5 ? divisor >= 0x300 && divisor < 1 << 20 : divisor >= 16 && divisor < 1 << 16,
         "the divisor fits");
  printf("baud=%.0f\n", (IS_L4R5 ? 256 : 1) * 1e6 * (on_hsi ? 16 : bus_mhz(1)) / divisor);
}

int main(int count, char** arguments) {
  if (count > 1) stuck = arguments[1];
  *cell(rcc + (IS_F4 ? 0x04 : 0x0C)) = IS_F4 ? 0x24003010 : 0x1000;
  *cell(gpio) = IS_F4 ? 0xA8000000 : 0xABFFFFFF;
  if (!IS_F4) *cell(gpio + 0x1400) = *cell(gpio + 0x1800) = 0xFFFFFFFF;
  if (!IS_F4) *cell(pwr + 0x80) = 0x100;

  const char* problem = motesmith_board_start();
  demand(bits(gpio, 26, 4) == 0xA, "the probe keeps its pins");
  printf("problem=%s\nmhz=%g\nflash=%#x\n", problem ? problem : "", core_mhz(), *cell(acr));
  print_uart();
  motesmith_board_send(65);
  motesmith_board_mark(1);
  motesmith_board_mark(0);
  return motesmith_board_receive() + 1;
}
