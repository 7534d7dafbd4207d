/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

#if !MS_FLOAT_ASSEMBLY

static inline float sample(const int16_t *x, int32_t at) { return (float)x[at]; }

/* Padding has zeros in the taper, so it may read any sample. */
static inline ms_complex_t padded_pair(const int16_t *x, int32_t at, int32_t channels, int32_t last,
                                       const float *taper) {
  return ms_complex(sample(x, at < last ? at : last) * taper[0],
                    sample(x, at + channels < last ? at + channels : last) * taper[1]);
}

void ms_fft_start_counts(const ms_framing_t *framing, const int16_t *x, const float *taper,
                         const uint16_t *order, float *z) {
  const int32_t size = framing->size, channels = framing->channels;
  const int32_t quarter = (size >> 2) * channels, last = (framing->length - 1) * channels;
  for (const float *end = z + size; z != end; z += 8, taper += 8) {
    const int32_t at = 2 * channels * *order++;
    ms_first_stage(
        z, size, ms_complex(sample(x, at) * taper[0], sample(x, at + channels) * taper[1]),
        padded_pair(x, at + 2 * quarter, channels, last, taper + 2),
        ms_complex(sample(x, at + quarter) * taper[4], sample(x, at + quarter + channels) * taper[5]),
        padded_pair(x, at + 3 * quarter, channels, last, taper + 6));
  }
}

#endif
