/* SPDX-License-Identifier: 0BSD */
#include "ms_spread.h"

#include "ms_thumb2.h"

#if !MS_THUMB2_FPU

void ms_spread_sums(const float *x, int32_t length, int32_t channels, int32_t wanted, const float *known,
                    uint16_t *counts, float *out) {
  for (int32_t c = 0; c < channels; ++c, out += MS_SPREAD_SUMS) {
    const float mean = known[c];
    float least = 0.0f, per_bin = 0.0f, square_scale = 0.0f;
    if (wanted & MS_NEEDS_EXTREMES) {
      least = known[channels + c];
      const float range = known[2 * channels + c] - least;
      per_bin = ms_bins_in_unit(range);
      square_scale = ms_square_scale(range, per_bin);
    }
    for (int32_t bin = 0; wanted & MS_WANT_ENTROPY && bin < MS_BIN_PITCH; ++bin)
      counts[c * MS_BIN_PITCH + bin] = 0;
    float squares = 0.0f, deviations = 0.0f, changes = 0.0f, cubes = 0.0f, fourths = 0.0f, last = x[c];
    uint32_t crossings = 0, side = ms_bits(mean - last);
    for (int32_t at = c; at < length * channels; at += channels) {
      /* The sign bit of the shortfall is set if the value is above the mean. */
      const float value = x[at], shortfall = mean - value, square = shortfall * shortfall;
      squares += square;
      crossings += (side ^ ms_bits(shortfall)) >> 31;
      if (wanted & MS_WANT_MEAN_DEVIATION) deviations += ms_abs(shortfall);
      if (wanted & MS_WANT_MEAN_CHANGE) changes += ms_abs(value - last);
      if (wanted & MS_WANT_SKEW) cubes -= square * square_scale * shortfall;
      if (wanted & MS_WANT_KURTOSIS) fourths += (square * square_scale) * (square * square_scale);
      if (wanted & MS_WANT_ENTROPY) ms_count_bin(counts + c * MS_BIN_PITCH, (value - least) * per_bin);
      side = ms_bits(shortfall);
      last = value;
    }
    out[MS_SUM_SQUARES] = squares;
    out[MS_SUM_DEVIATIONS] = deviations;
    out[MS_SUM_CHANGES] = changes;
    out[MS_SUM_CUBES] = cubes;
    out[MS_SUM_FOURTHS] = fourths;
    out[MS_SQUARE_SCALE] = square_scale;
    out[MS_SUM_CROSSINGS] = (float)crossings;
  }
}

#endif
