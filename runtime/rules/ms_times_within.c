/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_times_within(float *state, const float *x, int32_t most, const float *times, const float *ticks) {
  /* `left` says for how much longer each of the latest rising edges counts, newest first. */
  float *left = state + 2;
  const int32_t begins = *x != 0.0f && state[1] == 0.0f;
  for (int32_t i = most - 1; i >= begins; --i)
    left[i] = left[i - begins] > 0.0f ? left[i - begins] - 1.0f : 0.0f;
  if (begins) left[0] = *ticks + 1.0f;
  const int32_t wanted = (int32_t)(ms_lesser(ms_greater(*times, 1.0f), (float)most) + 0.5f);
  state[0] = left[wanted - 1] > 0.0f ? 1.0f : 0.0f;
  state[1] = *x;
}
