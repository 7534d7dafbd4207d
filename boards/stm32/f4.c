/* The STM32F407 and STM32F446, at 2.7 to 3.6 V: USART2 on PA2 and PA3, and the marker on PA8. */
#define RCC_CR 0x40023800u
#define RCC_PLLCFGR 0x40023804u
#define RCC_CFGR 0x40023808u
#define RCC_AHB1ENR 0x40023830u
#define RCC_APB1ENR 0x40023840u
#define PWR_CR 0x40007000u
#define PWR_CSR 0x40007004u
#define FLASH_ACR 0x40023C00u
#define GPIOA 0x40020000u
#define UART_STATUS 0x40004400u
#define UART_IN 0x40004404u
#define UART_OUT UART_IN
#define UART_BRR 0x40004408u
#define UART_CR1 0x4000440Cu
#define UART_INTERRUPT 38
#define MARKER_PORT GPIOA
#define MARKER_PIN 8
#define MHZ_PER_WAIT_STATE 30

#ifdef MOTESMITH_STM32F446
#define FASTEST_MHZ 180
#define MOST_WAIT_STATES 15
#define TOP_VOLTAGE_SCALE (3u << 14)
#else
#define FASTEST_MHZ 168
#define MOST_WAIT_STATES 7
#define TOP_VOLTAGE_SCALE (1u << 14)
#endif

#include "stm32.h"

enum { GPIOA_CLOCK = 1 << 0, USART2_CLOCK = 1 << 17, PWR_CLOCK = 1 << 28 };
enum { OVER_DRIVE = 1 << 16, OVER_DRIVE_SWITCH = 1 << 17 }; /* in PWR_CR, and their ready flags in PWR_CSR */
enum { PLL_FIELDS = 0x0F437FFF, SWITCH = 3, SWITCH_TO_PLL = 2, BUS_DIVIDERS = 0x3F << 10 };
enum { APB1_QUARTER = 5 << 10, APB2_HALF = 4 << 13, UART_ENABLE = 1 << 13, USART2_FUNCTION = 7 };

static int enable_power_mode(uint32_t bit) {
  change(PWR_CR, bit, bit);
  return becomes(PWR_CSR, bit, bit);
}

/* The chip starts on the 16 MHz oscillator, and stays there if anything fails. */
static const char* start_clock(void) {
  if (CLOCK_MHZ == 16) return set_up_flash(FLASH_ACR) ? 0 : "the flash did not take its wait states";
  enable_clock(RCC_APB1ENR, PWR_CLOCK);
  change(PWR_CR, TOP_VOLTAGE_SCALE, TOP_VOLTAGE_SCALE);

  /* 2 MHz goes into a VCO of 192 to 432 MHz. The Q output is unused, but may not exceed 48 MHz. */
  const uint32_t m = 8, p = CLOCK_MHZ >= 96 ? 2 : CLOCK_MHZ >= 48 ? 4 : 8;
  const uint32_t vco_mhz = CLOCK_MHZ * p, q = (vco_mhz + 47) / 48;
  change(RCC_PLLCFGR, PLL_FIELDS, m | vco_mhz / 2 << 6 | (p / 2 - 1) << 16 | q << 24);
  change(RCC_CR, PLL_ON, PLL_ON);
  if (!becomes(RCC_CR, PLL_READY, PLL_READY)) return "the PLL did not lock";
  if (CLOCK_MHZ > 168 && !(enable_power_mode(OVER_DRIVE) && enable_power_mode(OVER_DRIVE_SWITCH))) {
    return "the regulator did not reach over-drive";
  }
  if (!set_up_flash(FLASH_ACR)) return "the flash did not take its wait states";

  change(RCC_CFGR, BUS_DIVIDERS, APB1_QUARTER | APB2_HALF);
  change(RCC_CFGR, SWITCH, SWITCH_TO_PLL);
  if (becomes(RCC_CFGR, SWITCH << 2, SWITCH_TO_PLL << 2)) return 0;
  change(RCC_CFGR, SWITCH | BUS_DIVIDERS, 0);
  return "the core did not switch to the PLL";
}

const char* motesmith_board_start(void) {
  const char* problem = start_clock();
  const uint32_t uart_hz = problem || CLOCK_MHZ == 16 ? HSI_HZ : MOTESMITH_CLOCK_HZ / 4;
  enable_clock(RCC_AHB1ENR, GPIOA_CLOCK);
  enable_clock(RCC_APB1ENR, USART2_CLOCK);
  set_pin_mode(MARKER_PORT, MARKER_PIN, PIN_OUTPUT);
  give_pin_to_uart(GPIOA, 2, USART2_FUNCTION);
  give_pin_to_uart(GPIOA, 3, USART2_FUNCTION);
  put(UART_BRR, (uart_hz + MOTESMITH_BAUD / 2) / MOTESMITH_BAUD);
  put(UART_CR1, UART_ENABLE | UART_TRANSMITTER | UART_RECEIVER | UART_WAKE_ON_RECEIPT);
  return problem;
}
