/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_previous(float *state, const float *x) {
  state[0] = state[1];
  state[1] = *x;
}
