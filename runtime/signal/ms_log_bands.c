/* SPDX-License-Identifier: 0BSD */
#include "ms_limit.h"

#include "ms_front_ends.h"

void ms_log_bands(const ms_framing_t *framing, const float *x, const float *taper, const float *cosines,
                  const int32_t *edges, float floor_power, float *scratch, float *out) {
  const int32_t length = framing->length, channels = framing->channels;
  for (int32_t frame = 0; frame < framing->frames; ++frame) {
    for (int32_t c = 0; c < channels; ++c, out += framing->bands) {
      const float *in = x + frame * framing->step * channels + c;
      int32_t t = 0;
      for (; t <= length >> 1; ++t) scratch[t] = ms_limited(in[t * channels]) * taper[t];
      for (; t < length; ++t) scratch[t] = ms_limited(in[t * channels]) * taper[length - t];
      ms_frame_bands(framing, scratch, cosines, edges, 1.0f, floor_power, out);
    }
  }
}
