/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_fixed_front_ends.h"

void ms_biquads_fixed_counts(const ms_biquads_t *filter, const int16_t *x, const float *scales,
                             const int32_t *sections, int32_t *scratch, float *out) {
  const int32_t length = filter->length, channels = filter->channels;
  for (int32_t c = 0; c < channels; ++c, ++x) {
    /* The scale is this 16-bit mantissa, times 2^(exponent - 3). */
    const int32_t mantissa = (int32_t)((ms_bits(scales[c]) << 8 | 0x80000000u) >> 16);
    const int32_t exponent = (int32_t)(ms_bits(scales[c]) << 1 >> 24) - 139;
    for (int32_t t = 0; t < length; ++t) scratch[t] = x[t * channels] * mantissa >> 3;
    ms_filter_channel_fixed(filter, scratch, exponent, sections, out + c);
  }
}
