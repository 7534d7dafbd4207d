/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_summary.h"

/* Writes a row of one sum times a factor, and returns the next row. */
static float *scaled(const float *sums, int32_t channels, float factor, float *out) {
  for (const float *end = out + channels; out != end; sums += MS_SPREAD_SUMS) *out++ = *sums * factor;
  return out;
}

static float *moments(const float *sums, int32_t channels, int32_t is_third, float share, float *out) {
  for (const float *end = out + channels; out != end; sums += MS_SPREAD_SUMS) {
    const float variance = sums[MS_SUM_SQUARES] * share, rescaled = variance * sums[MS_SQUARE_SCALE];
    *out++ = ms_ratio(sums[is_third ? MS_SUM_CUBES : MS_SUM_FOURTHS] * share,
                      rescaled * (is_third ? ms_sqrt(variance) : rescaled));
  }
  return out;
}

void ms_spread_statistics(const float *sums, int32_t length, int32_t channels, int32_t wanted,
                          const float *means, float *out) {
  const float rows = (float)length, share = 1.0f / rows;
  if (wanted & MS_WANT_VARIANCE) out = scaled(sums + MS_SUM_SQUARES, channels, share, out);
  for (int32_t c = 0; wanted & MS_WANT_ENERGY && c < channels; ++c)
    *out++ = sums[c * MS_SPREAD_SUMS + MS_SUM_SQUARES] + rows * means[c] * means[c];
  if (wanted & MS_WANT_MEAN_DEVIATION) out = scaled(sums + MS_SUM_DEVIATIONS, channels, share, out);
  if (wanted & MS_WANT_MEAN_CHANGE)
    out = scaled(sums + MS_SUM_CHANGES, channels, ms_ratio(1.0f, rows - 1.0f), out);
  if (wanted & MS_WANT_ZERO_CROSSINGS) out = scaled(sums + MS_SUM_CROSSINGS, channels, 1.0f, out);
  if (wanted & MS_WANT_SKEW) out = moments(sums, channels, 1, share, out);
  if (wanted & MS_WANT_KURTOSIS) moments(sums, channels, 0, share, out);
}
