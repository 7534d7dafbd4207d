/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_smoothed(float *state, const float *x, const float *share) {
  state[0] = state[1] != 0.0f ? state[0] + *share * (*x - state[0]) : *x;
  state[1] = 1.0f;
}
