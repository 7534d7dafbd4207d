/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

void ms_log_bands_counts(const ms_framing_t *framing, const int16_t *x, const float *taper,
                         const uint16_t *order, const float *cosines, const int32_t *spans,
                         const float *shapes, float floor_power, float *scratch, float *out) {
  const int32_t channels = framing->channels, size = framing->size;
  for (int32_t frame = 0; frame < framing->frames; ++frame) {
    for (int32_t c = 0; c < channels; ++c, out += framing->bands) {
      const int16_t *in = x + frame * framing->step * channels + c;
      if (size > 4) {
        ms_fft_start_counts(framing, in, taper, order, scratch);
      } else {
        for (int32_t i = 0; i < size; ++i)
          scratch[i] = i < framing->length ? (float)in[i * channels] * taper[i] : 0.0f;
      }
      ms_fft_finish(scratch, size, cosines, scratch, 2);
      ms_frame_bands(scratch, framing->bands, spans, shapes, 0x1p-30f, floor_power, out);
    }
  }
}
