/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

#include "ms_fixed_fft.h"
#include "ms_normalize.h"

/* Writes x - offset with up to 15 bits, and returns the exponent of its unit. */
static int32_t narrow(const float *x, int32_t length, int32_t channels, const float *offset, int32_t *wide,
                      int16_t *out) {
  const int32_t highest = ms_top_exponent(x, length, channels, ms_top_exponent(offset, 1, 1, MS_LOWEST_TOP));
  const int32_t top = ms_smaller(highest, MS_HIGHEST_TOP), centre = ms_aligned(*offset, top);
  uint32_t bits = 1 << 15;
  for (int32_t t = 0; t < length; ++t) {
    wide[t] = ms_aligned(x[t * channels], top) - centre;
    bits |= ms_rough_abs(wide[t]);
  }
  const int32_t down = 17 - ms_normalized(bits).shift;
  for (int32_t t = 0; t < length; ++t)
    out[t] = (int16_t)ms_smaller(((wide[t] >> (down - 1)) + 1) >> 1, INT16_MAX);
  return top - MS_TOP_BIAS + down;
}

void ms_log_bands_fixed(const ms_framing_t *framing, const float *x, const float *offsets,
                        const uint16_t *taper, const uint16_t *order, const int32_t *twiddles,
                        const uint16_t *filters, const int32_t *levels, int16_t *frame, int32_t *scratch,
                        int16_t *out) {
  const int32_t channels = framing->channels;
  uint32_t *z = (uint32_t *)scratch;
  for (int32_t row = 0; row < framing->frames; ++row) {
    for (int32_t c = 0; c < channels; ++c, out += framing->bands) {
      const float *in = x + row * framing->step * channels + c;
      int32_t exponent = narrow(in, framing->length, channels, offsets + c, scratch, frame);
      exponent += ms_frame_powers_fixed(framing, frame, 1, taper, order, twiddles, z);
      ms_frame_bands_fixed(z, 2, framing->bands, filters, levels[0], levels[1 + c] + 2 * exponent * MS_LOG_2,
                           out);
    }
  }
}
