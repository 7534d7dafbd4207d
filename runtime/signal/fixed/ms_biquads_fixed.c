/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

#include "ms_fixed_front_ends.h"

void ms_biquads_fixed(const ms_biquads_t *filter, const float *x, const int32_t *sections, int32_t *scratch,
                      float *out) {
  const int32_t length = filter->length, channels = filter->channels;
  for (int32_t c = 0; c < channels; ++c, ++x) {
    const int32_t highest = ms_top_exponent(x, length, channels, MS_LOWEST_TOP);
    const int32_t top = highest < MS_HIGHEST_TOP ? highest : MS_HIGHEST_TOP;
    for (int32_t t = 0; t < length; ++t) scratch[t] = ms_aligned(x[t * channels], top);
    ms_filter_channel_fixed(filter, scratch, top - MS_TOP_BIAS, sections, out + c);
  }
}
