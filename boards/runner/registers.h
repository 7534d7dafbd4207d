/* Every access to a chip goes through these, so that a test can put a model of the chip in this file's place.
 */
#ifndef MOTESMITH_REGISTERS_H
#define MOTESMITH_REGISTERS_H

#include <stdint.h>

static inline uint32_t get(uint32_t address) { return *(volatile uint32_t*)address; }
static inline void put(uint32_t address, uint32_t value) { *(volatile uint32_t*)address = value; }

/* Sleeps until this interrupt or SysTick is pending. The former is masked throughout, so it needs no handler.
 */
static inline void sleep_until_interrupt(uint32_t number) {
  const uint32_t enable = 0xE000E100u, disable = 0xE000E180u, clear_pending = 0xE000E280u;
  const uint32_t word = number / 32 * 4, bit = 1u << number % 32;
  __asm volatile("cpsid i" ::: "memory");
  put(enable + word, bit);
  __asm volatile("dsb\n wfi" ::: "memory");
  put(disable + word, bit);
  put(clear_pending + word, bit);
  __asm volatile("dsb\n isb\n cpsie i" ::: "memory");
}

#endif
