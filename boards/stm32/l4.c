/* The STM32L476, with USART2 on PA2 and PA3 and the marker on PA8, and the STM32L4R5, with LPUART1 on PG7 and
 * PG8 and the marker on PF13. On their Nucleo boards these are the ST-Link's port and the Arduino pin D7. */
#define RCC_CR 0x40021000u
#define RCC_CFGR 0x40021008u
#define RCC_PLLCFGR 0x4002100Cu
#define RCC_AHB2ENR 0x4002104Cu
#define RCC_APB1ENR1 0x40021058u
#define RCC_APB1ENR2 0x4002105Cu
#define RCC_CCIPR 0x40021088u
#define PWR_CR1 0x40007000u
#define PWR_CR2 0x40007004u
#define PWR_SR2 0x40007014u
#define PWR_CR5 0x40007080u
#define FLASH_ACR 0x40022000u
#define GPIOA 0x48000000u
#define GPIOF 0x48001400u
#define GPIOG 0x48001800u

#ifdef MOTESMITH_STM32L4R5
#define FASTEST_MHZ 120
#define MHZ_PER_WAIT_STATE 20
#define MOST_WAIT_STATES 15
#define UART 0x40008000u
#define UART_INTERRUPT 70
#define MARKER_PORT GPIOF
#define MARKER_PIN 13
#else
#define FASTEST_MHZ 80
#define MHZ_PER_WAIT_STATE 16
#define MOST_WAIT_STATES 7
#define UART 0x40004400u
#define UART_INTERRUPT 38
#define MARKER_PORT GPIOA
#define MARKER_PIN 8
#endif

#define UART_CR1 UART
#define UART_CR3 (UART + 0x08)
#define UART_BRR (UART + 0x0C)
#define UART_STATUS (UART + 0x1C)
#define UART_IN (UART + 0x24)
#define UART_OUT (UART + 0x28)

#include "stm32.h"

enum { HSI_ON = 1 << 8, HSI_READY = 1 << 10, PLL_FROM_HSI = 2, PLL_R_OUTPUT = 1 << 24 };
enum { SWITCH = 3, SWITCH_TO_PLL = 3, AHB_DIVIDER = 15 << 4, AHB_HALF = 8 << 4 };
enum { PWR_CLOCK = 1 << 28, VOLTAGE_RANGE = 3 << 9, RANGE_1 = 1 << 9, VOLTAGE_CHANGING = 1 << 10 };
enum { NO_BOOST = 1 << 8, UART_FROM_HSI = 2, UART_ENABLE = 1 << 0, UART_IGNORE_OVERRUN = 1 << 12 };

/* The chip starts on its 4 MHz oscillator, and stays there if anything fails. */
static const char* start_clock(void) {
  change(RCC_CR, HSI_ON, HSI_ON);
  if (!becomes(RCC_CR, HSI_READY, HSI_READY)) return "the 16 MHz oscillator did not start";
  change(PWR_CR1, VOLTAGE_RANGE, RANGE_1);
  if (CLOCK_MHZ > 80) change(PWR_CR5, NO_BOOST, 0);
  if (!becomes(PWR_SR2, VOLTAGE_CHANGING, 0)) return "the regulator did not reach its top range";

  /* 4 MHz goes into a VCO of 64 to 344 MHz. */
  const uint32_t m = 4, r = CLOCK_MHZ >= 32 ? 2 : 4, n = CLOCK_MHZ * r / 4;
  put(RCC_PLLCFGR, PLL_FROM_HSI | (m - 1) << 4 | n << 8 | PLL_R_OUTPUT | (r / 2 - 1) << 25);
  change(RCC_CR, PLL_ON, PLL_ON);
  if (!becomes(RCC_CR, PLL_READY, PLL_READY)) return "the PLL did not lock";
  if (!set_up_flash(FLASH_ACR)) return "the flash did not take its wait states";

  /* A jump to over 80 MHz would make the core's supply dip, so it spends a microsecond at half speed. */
  if (CLOCK_MHZ > 80) change(RCC_CFGR, AHB_DIVIDER, AHB_HALF);
  change(RCC_CFGR, SWITCH, SWITCH_TO_PLL);
  const int switched = becomes(RCC_CFGR, SWITCH << 2, SWITCH_TO_PLL << 2);
  for (uint32_t cycle = 0; cycle < CLOCK_MHZ; ++cycle) (void)get(RCC_CFGR);
  change(RCC_CFGR, switched ? AHB_DIVIDER : AHB_DIVIDER | SWITCH, 0);
  return switched ? 0 : "the core did not switch to the PLL";
}

/* Clocks the UART and gives it its pins. Returns its divisor's scale. */
static uint32_t connect_uart(uint32_t clock_source) {
#ifdef MOTESMITH_STM32L4R5
  enum {
    PORT_G_SUPPLY = 1 << 9,
    GPIOF_CLOCK = 1 << 5,
    GPIOG_CLOCK = 1 << 6,
    LPUART1_CLOCK = 1,
    FUNCTION = 8
  };
  change(PWR_CR2, PORT_G_SUPPLY, PORT_G_SUPPLY);
  change(RCC_CCIPR, 3 << 10, clock_source << 10);
  enable_clock(RCC_AHB2ENR, GPIOF_CLOCK | GPIOG_CLOCK);
  enable_clock(RCC_APB1ENR2, LPUART1_CLOCK);
  give_pin_to_uart(GPIOG, 7, FUNCTION);
  give_pin_to_uart(GPIOG, 8, FUNCTION);
  return 256;
#else
  enum { GPIOA_CLOCK = 1, USART2_CLOCK = 1 << 17, FUNCTION = 7 };
  change(RCC_CCIPR, 3 << 2, clock_source << 2);
  enable_clock(RCC_AHB2ENR, GPIOA_CLOCK);
  enable_clock(RCC_APB1ENR1, USART2_CLOCK);
  give_pin_to_uart(GPIOA, 2, FUNCTION);
  give_pin_to_uart(GPIOA, 3, FUNCTION);
  return 1;
#endif
}

const char* motesmith_board_start(void) {
  enable_clock(RCC_APB1ENR1, PWR_CLOCK);
  const char* problem = start_clock();
  const int has_hsi = (get(RCC_CR) & HSI_READY) != 0;
  const uint32_t scale = connect_uart(has_hsi ? UART_FROM_HSI : 0);
  set_pin_mode(MARKER_PORT, MARKER_PIN, PIN_OUTPUT);
  put(UART_BRR, (scale * (has_hsi ? HSI_HZ : 4 * MHZ) + MOTESMITH_BAUD / 2) / MOTESMITH_BAUD);
  put(UART_CR3, UART_IGNORE_OVERRUN);
  put(UART_CR1, UART_ENABLE | UART_TRANSMITTER | UART_RECEIVER | UART_WAKE_ON_RECEIPT);
  return problem;
}
