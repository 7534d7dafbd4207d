/* What the STM32F4 and STM32L4 have in common. Both run their PLL from the internal 16 MHz oscillator, which
 * every board has. It is good to about 1%, and that does not change a count of cycles. */
#include "registers.h"
#include "support.h"

#define MHZ 1000000u
#define HSI_HZ (16 * MHZ)
#define CLOCK_MHZ (MOTESMITH_CLOCK_HZ / MHZ)

#if MOTESMITH_CLOCK_HZ % (2 * MHZ) != 0 || (CLOCK_MHZ < 24 && CLOCK_MHZ != 16) || CLOCK_MHZ > FASTEST_MHZ
#error clock_mhz must be 16, or an even number from 24 to the most that the chip allows
#endif
#if MOTESMITH_WAIT_STATES < (CLOCK_MHZ - 1) / MHZ_PER_WAIT_STATE || MOTESMITH_WAIT_STATES > MOST_WAIT_STATES
#error flash_timing.wait_states is too few for this clock, or more than the chip has
#endif

enum { GPIO_MODER = 0x00, GPIO_PUPDR = 0x0C, GPIO_BSRR = 0x18, GPIO_AFRL = 0x20 };
enum { PIN_OUTPUT = 1, PIN_ALTERNATE = 2, PULL_UP = 1 };
enum { PLL_ON = 1 << 24, PLL_READY = 1 << 25 };
enum { UART_RECEIVER = 1 << 2, UART_TRANSMITTER = 1 << 3, UART_WAKE_ON_RECEIPT = 1 << 5 };
enum { UART_RECEIVED = 1 << 5, UART_HAS_ROOM = 1 << 7 };

static void change(uint32_t address, uint32_t mask, uint32_t value) {
  put(address, (get(address) & ~mask) | value);
}

/* Gives up after some milliseconds at the fastest clock. A PLL locks, and a byte leaves, in about one or
 * less. */
static int becomes(uint32_t address, uint32_t mask, uint32_t value) {
  for (uint32_t tries = 0; tries < 200000; ++tries) {
    if ((get(address) & mask) == value) return 1;
  }
  return 0;
}

/* A peripheral takes a few cycles to wake, which reading back covers. */
static void enable_clock(uint32_t address, uint32_t bits) {
  change(address, bits, bits);
  (void)get(address);
}

static int set_up_flash(uint32_t acr) {
  put(acr, MOTESMITH_WAIT_STATES | MOTESMITH_PREFETCH << 8 | MOTESMITH_CODE_CACHE << 9 |
               MOTESMITH_DATA_CACHE << 10);
  /* A slow clock is safe whatever the flash has made of that. */
  return CLOCK_MHZ == 16 || becomes(acr, MOST_WAIT_STATES, MOTESMITH_WAIT_STATES);
}

static void set_pin_mode(uint32_t port, uint32_t pin, uint32_t mode) {
  change(port + GPIO_MODER, 3u << 2 * pin, mode << 2 * pin);
}

/* Pulled up, so that a loose wire reads as silence. */
static void give_pin_to_uart(uint32_t port, uint32_t pin, uint32_t function) {
  change(port + GPIO_AFRL + pin / 8 * 4, 15u << pin % 8 * 4, function << pin % 8 * 4);
  change(port + GPIO_PUPDR, 3u << 2 * pin, PULL_UP << 2 * pin);
  set_pin_mode(port, pin, PIN_ALTERNATE);
}

void motesmith_board_mark(int high) {
  put(MARKER_PORT + GPIO_BSRR, 1u << (high ? MARKER_PIN : MARKER_PIN + 16));
}

void motesmith_board_send(uint8_t byte) {
  if (becomes(UART_STATUS, UART_HAS_ROOM, UART_HAS_ROOM)) put(UART_OUT, byte);
}

int motesmith_board_receive(void) {
  if (get(UART_STATUS) & UART_RECEIVED) return (int)(get(UART_IN) & 0xFF);
  sleep_until_interrupt(UART_INTERRUPT);
  return -1;
}
