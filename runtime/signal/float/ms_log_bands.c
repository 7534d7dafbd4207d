/* SPDX-License-Identifier: 0BSD */
#include "ms_limit.h"

#include "ms_fft.h"

static inline float sample(const float *x, int32_t at) { return ms_limited(x[at]); }

/* Padding has zeros in the taper, so it may read any sample. */
static inline ms_complex_t padded_pair(const float *x, int32_t at, int32_t channels, int32_t last,
                                       const float *taper) {
  return ms_complex(sample(x, at < last ? at : last) * taper[0],
                    sample(x, at + channels < last ? at + channels : last) * taper[1]);
}

static void start_transform(const ms_framing_t *framing, const float *x, const float *taper,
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

void ms_log_bands(const ms_framing_t *framing, const float *x, const float *taper, const uint16_t *order,
                  const float *cosines, const int32_t *spans, const float *shapes, float floor_power,
                  float *scratch, float *out) {
  const int32_t channels = framing->channels, size = framing->size;
  for (int32_t frame = 0; frame < framing->frames; ++frame) {
    for (int32_t c = 0; c < channels; ++c, out += framing->bands) {
      const float *in = x + frame * framing->step * channels + c;
      if (size > 4) {
        start_transform(framing, in, taper, order, scratch);
      } else {
        for (int32_t i = 0; i < size; ++i)
          scratch[i] = i < framing->length ? sample(in, i * channels) * taper[i] : 0.0f;
      }
      ms_fft_finish(scratch, size, cosines, scratch, 2);
      ms_frame_bands(scratch, framing->bands, spans, shapes, 1.0f, floor_power, out);
    }
  }
}
