/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_times_within(float *state, const float *x, int32_t times, float ticks) {
  /* `left` says for how much longer each of the latest rising edges counts, newest first. */
  float *left = state + 2;
  const int32_t begins = *x != 0.0f && state[1] == 0.0f;
  for (int32_t i = times - 1; i >= begins; --i)
    left[i] = left[i - begins] > 0.0f ? left[i - begins] - 1.0f : 0.0f;
  if (begins) left[0] = ticks + 1.0f;
  state[0] = left[times - 1] > 0.0f ? 1.0f : 0.0f;
  state[1] = *x;
}
