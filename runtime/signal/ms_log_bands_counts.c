/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_front_ends.h"

void ms_log_bands_counts(const ms_framing_t *framing, const int16_t *x, const float *taper,
                         const float *cosines, const int32_t *edges, float floor_power, float *scratch,
                         float *out) {
  const int32_t length = framing->length, channels = framing->channels;
  for (int32_t frame = 0; frame < framing->frames; ++frame) {
    for (int32_t c = 0; c < channels; ++c, out += framing->bands) {
      const int16_t *in = x + frame * framing->step * channels + c;
      int32_t t = 0;
      for (; t <= length >> 1; ++t) scratch[t] = (float)in[t * channels] * taper[t];
      for (; t < length; ++t) scratch[t] = (float)in[t * channels] * taper[length - t];
      ms_frame_bands(framing, scratch, cosines, edges, 0x1p-30f, floor_power, out);
    }
  }
}
