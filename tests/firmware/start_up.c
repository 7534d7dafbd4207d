/* Takes QEMU's mps2-an386 from reset to newlib's start-up, which prints and exits through semihosting. */
#include <stdint.h>

void _start(void);

static void reset(void) {
  *(volatile uint32_t*)0xE000ED88u = 0xFu << 20; /* turns the FPU on */
  __asm volatile("dsb\n isb");
  _start();
}

const struct {
  uint32_t stack_top;
  void (*reset)(void);
} vectors __attribute__((section(".vectors"), used)) = {0x20400000u, reset};
