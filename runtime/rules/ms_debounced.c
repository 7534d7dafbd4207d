/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_debounced(float *state, const float *x, const float *ticks) {
  state[1] = *x != state[0] ? state[1] + 1.0f : 0.0f;
  if (state[1] < *ticks) return;
  state[0] = *x;
  state[1] = 0.0f;
}
