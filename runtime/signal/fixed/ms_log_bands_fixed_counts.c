/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

void ms_log_bands_fixed_counts(const ms_framing_t *framing, const int16_t *x, const int16_t *offsets,
                               const uint16_t *taper, const uint16_t *order, const int32_t *twiddles,
                               const uint16_t *filters, const int32_t *levels, int16_t *frame,
                               int32_t *scratch, int16_t *out) {
  const int32_t channels = framing->channels;
  uint32_t *z = (uint32_t *)scratch;
  for (int32_t row = 0; row < framing->frames; ++row) {
    for (int32_t c = 0; c < channels; ++c, out += framing->bands) {
      const int16_t *in = x + row * framing->step * channels + c;
      const int32_t offset = offsets[c];
      if (offset != 0) {
        for (int32_t t = 0; t < framing->length; ++t)
          frame[t] = (int16_t)ms_clamped(in[t * channels] - offset, INT16_MIN, INT16_MAX);
        in = frame;
      }
      const int32_t exponent =
          ms_frame_powers_fixed(framing, in, offset != 0 ? 1 : channels, taper, order, twiddles, z);
      ms_frame_bands_fixed(z, 2, framing->bands, filters, levels[0], levels[1 + c] + 2 * exponent * MS_LOG_2,
                           out);
    }
  }
}
