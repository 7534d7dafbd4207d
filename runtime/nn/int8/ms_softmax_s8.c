/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

/* Multiplies two fixed-point numbers. The result has as many integer bits as both of them together. */
static int32_t product(int32_t a, int32_t b) { return ms_rescale(a, b, 0); }

/* Computes 1 / (1 + fraction) with two integer bits, by three Newton steps from 48/17 - 32/17 * half. */
static int32_t reciprocal(uint32_t fraction) {
  const int32_t half = (int32_t)((fraction + 0x80000000u) >> 1);
  int32_t x = 1515870810 + product(half, -1010580540);
  for (int32_t step = 0; step < 3; ++step) x += 4 * product(x, (1 << 29) - product(half, x));
  return x >= 1 << 30 ? INT32_MAX : 2 * x;
}

void ms_softmax_s8(const int8_t *x, int32_t count, const int32_t *exps, int32_t reach, int8_t *out) {
  int8_t most = x[0];
  for (int32_t i = 1; i < count; ++i) {
    if (x[i] > most) most = x[i];
  }
  uint32_t sum = 0; /* The sum has 19 fractional bits. */
  for (int32_t i = 0; i < count; ++i) {
    if (most - x[i] < reach) sum += ((uint32_t)exps[most - x[i]] + 2048) >> 12;
  }
  int32_t shift = -35;
  for (; sum < 0x80000000u; sum <<= 1) ++shift;
  const int32_t factor = reciprocal(sum - 0x80000000u);
  for (int32_t i = 0; i < count; ++i) {
    const int32_t counts = most - x[i] < reach && shift >= -31;
    out[i] = ms_saturate((counts ? ms_rescale(exps[most - x[i]], factor, shift) : 0) - 128);
  }
}
