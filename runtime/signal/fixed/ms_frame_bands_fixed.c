/* SPDX-License-Identifier: 0BSD */
#include "ms_normalize.h"

#include "ms_fixed_fft.h"

/* These are log(1 + i / 16) and log(1 + exp(-i / 4)). */
static const uint16_t logs[17] = {0,     3973,  7719,  11262, 14624, 17821, 20870, 23783, 26573,
                                  29248, 31818, 34292, 36675, 38975, 41196, 43345, 45426};
static const uint16_t excesses[33] = {45426, 37745, 31069, 25354, 20530, 16510, 13200, 10500, 8318,
                                      6567,  5170,  4061,  3184,  2493,  1950,  1523,  1189,  928,
                                      724,   565,   440,   343,   267,   208,   162,   126,   98,
                                      77,    60,    47,    36,    28,    22};

/* `at` has 14 fractional bits. */
static inline int32_t interpolated(const uint16_t *table, uint32_t at) {
  table += at >> 14;
  return table[0] + ((table[1] - table[0]) * (int32_t)(at & 0x3FFF) >> 14);
}

/* Returns log(1 + exp(x)), which adds the floor to a power whose logarithm is x above the floor's. */
static inline int32_t softplus(int32_t x) {
  const uint32_t distance = ms_rough_abs(x);
  return (x > 0 ? x : 0) + (distance >> MS_LEVEL_BITS < 8 ? interpolated(excesses, distance) : 0);
}

void ms_frame_bands_fixed(const uint32_t *power, int32_t stride, int32_t bands, const uint16_t *filters,
                          int32_t log_floor, int32_t level, int16_t *out) {
  log_floor += 1 << (MS_LEVEL_BITS - MS_BAND_BITS - 1);
  for (const int16_t *end = out + bands; out != end; ++out) {
    const int32_t first = filters[0], bins = filters[1];
    const uint64_t sum = ms_band_sum_fixed(power + first * stride, filters + 2, bins, stride);
    filters += 2 + bins;
    int32_t result = log_floor;
    if (sum != 0) {
      const int32_t is_wide = sum >> 32 != 0;
      const ms_normalized_t parts = ms_normalized(is_wide ? (uint32_t)(sum >> 16) : (uint32_t)sum);
      const int32_t exponent = (is_wide ? 31 : 15) - parts.shift;
      result += softplus(level + exponent * MS_LOG_2 + interpolated(logs, parts.mantissa << 1 >> 14));
    }
    *out = (int16_t)(result >> (MS_LEVEL_BITS - MS_BAND_BITS));
  }
}
