/* SPDX-License-Identifier: 0BSD */
#include "ms_limit.h"

#include "ms_front_ends.h"

/* Filtering offsets from the first row starts in the steady state, and keeps the precision of a small
 * signal on a large offset. */
static void filter_channel(const float *x, int32_t length, int32_t channels, const float *section,
                           int32_t is_high_pass, float *out) {
  const float g = section[0], feedback = section[1], gain = section[2], band_share = section[3];
  const float first = ms_limited(x[0]);
  float band_state = 0.0f, low_state = 0.0f;
  for (int32_t i = 0; i < length * channels; i += channels) {
    const float high = (ms_limited(x[i]) - first - low_state - feedback * band_state) * gain;
    const float band_step = g * high, band = band_state + band_step;
    const float low_step = g * band, low = low_state + low_step;
    band_state = band + band_step;
    low_state = low + low_step;
    out[i] = (is_high_pass ? high : low + first) + band_share * band;
  }
}

void ms_biquads(const float *x, int32_t length, int32_t channels, const float *sections, int32_t count,
                int32_t is_high_pass, float *out) {
  for (int32_t s = 0; s < count; ++s, sections += MS_SECTION_VALUES, x = out) {
    for (int32_t c = 0; c < channels; ++c)
      filter_channel(x + c, length, channels, sections, is_high_pass, out + c);
  }
}
