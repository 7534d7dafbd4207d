/* A stand-in for Zephyr's timers. It ends the program after one second of their time. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

typedef struct {
  int64_t us;
} k_timeout_t;

struct k_timer {
  int64_t due_us, period_us;
};

#define K_USEC(us) ((k_timeout_t){us})
#define K_TIMER_DEFINE(name, on_expiry, on_stop) struct k_timer name

static inline void k_timer_start(struct k_timer* timer, k_timeout_t first, k_timeout_t period) {
  *timer = (struct k_timer){first.us, period.us};
}

static inline uint32_t k_timer_status_sync(struct k_timer* timer) {
  if (timer->due_us > 1000000) exit(0);
  timer->due_us += timer->period_us;
  return 1;
}
