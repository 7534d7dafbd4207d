/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_held_for(float *state, const float *x, const float *ticks) {
  const float held = *x == 0.0f ? 0.0f : state[1] < *ticks ? state[1] + 1.0f : *ticks;
  state[0] = held >= *ticks ? 1.0f : 0.0f;
  state[1] = held;
}
