/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

#define DIGITS 32

static void distribute(const uint16_t *x, int32_t length, int32_t shift, const uint16_t *counts,
                       uint16_t *out) {
  uint16_t *next[DIGITS];
  for (int32_t digit = 0; digit < DIGITS; out += counts[digit++]) next[digit] = out;
  for (const uint16_t *end = x + length; x != end; ++x) *next[(*x >> shift) & (DIGITS - 1)]++ = *x;
}

/* Sorts 15-bit values by radix, so that the time does not depend on the data. The result is in the first
 * half of scratch. */
static void sort_above(const int16_t *x, int32_t length, int32_t least, int16_t *scratch) {
  uint16_t counts[3][DIGITS] = {{0}}, *spare = (uint16_t *)scratch + length, *sorted = (uint16_t *)scratch;
  for (uint16_t *at = spare; at != spare + length; ++at) {
    const uint32_t value = (uint32_t)(*x++ - least);
    *at = (uint16_t)value;
    ++counts[0][value % DIGITS];
    ++counts[1][value / DIGITS % DIGITS];
    ++counts[2][value / DIGITS / DIGITS % DIGITS];
  }
  distribute(spare, length, 0, counts[0], sorted);
  distribute(sorted, length, 5, counts[1], spare);
  distribute(spare, length, 10, counts[2], sorted);
}

void ms_quartiles_fixed(const int16_t *x, int32_t length, int32_t channels, int16_t *scratch, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const int16_t *sorted = scratch;
    const int32_t least = x[MS_FIXED_LEAST];
    sort_above(x + MS_FIXED_HEADER, length, least, scratch);
    for (int32_t quarter = 1; quarter <= 3; ++quarter) {
      const int32_t rank = quarter * (length - 1) / 4, out_of_range = quarter * (length - 1) % 4;
      const int32_t step = out_of_range != 0 ? sorted[rank + 1] - sorted[rank] : 0;
      const int32_t fourths = 4 * (sorted[rank] + least) + step * out_of_range;
      out[(quarter - 1) * channels + c] = ms_sample_value(x, (float)fourths * 0.25f);
    }
  }
}
