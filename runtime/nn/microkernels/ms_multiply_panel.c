/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_M0

static inline uint32_t pairs_times(const int16_t *w, const int16_t *x) {
  return (uint32_t)(w[0] * x[0] + w[1] * x[1]);
}

static inline uint32_t lows_times(const int16_t *w, const int16_t *x) {
  return (uint32_t)((int8_t)w[0] * x[0] + (int8_t)w[1] * x[1]);
}

static inline void add_two_inputs(const int16_t *w, const int16_t *x, ms_panel_sums_t *sums) {
  sums->low0 += lows_times(w, x);
  sums->pair0 += pairs_times(w, x);
  sums->low1 += lows_times(w + 2, x);
  sums->pair1 += pairs_times(w + 2, x);
}

void ms_multiply_panel(const int16_t *w, const int16_t *x, int32_t depth, int32_t pixels,
                       ms_panel_sums_t *sums) {
  ms_panel_sums_t first = {0, 0, 0, 0}, second = {0, 0, 0, 0};
  if (pixels == 1) {
    for (int32_t at = 0; at < 2 * depth; at += 4) add_two_inputs(w + at, x + at, &first);
  } else {
    for (int32_t at = 0; at < 2 * depth; at += 4) {
      add_two_inputs(w + at, x + at, &first);
      add_two_inputs(w + at, x + at + 2, &second);
    }
  }
  sums[0] = first;
  sums[1] = second;
}

#endif
