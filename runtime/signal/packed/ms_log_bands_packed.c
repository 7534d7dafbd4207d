/* SPDX-License-Identifier: 0BSD */
#include "ms_normalize.h"

#include "ms_packed_fft.h"

/* These are 2^(31 - i / 4). */
static const uint32_t factors[4] = {0x80000000u, 1805811301, 1518500250, 1276901417};

/* Returns an n for which x is below 2^(n / 2), and nearly always the least one. x is from 1 to 2^56. */
static int32_t half_octaves(uint64_t x) {
  const int32_t dropped = x >> 32 != 0 ? 24 : 0;
  const ms_normalized_t parts = ms_normalized((uint32_t)(dropped != 0 ? x >> 24 : x));
  return 2 * (dropped + 32 - parts.shift) - (parts.mantissa < 0xB4000000u);
}

void ms_log_bands_packed(const ms_framing_t *framing, const int16_t *x, const int32_t *taper,
                         const int16_t *order, const int32_t *twiddles, const uint16_t *filters,
                         int32_t headroom, int32_t log_floor, int32_t level, int16_t *frame, int32_t *scratch,
                         int16_t *out) {
  const int32_t channels = framing->channels, length = framing->length, count = framing->size >> 1;
  uint32_t *z = (uint32_t *)scratch;
  ms_packed_frame_t start = {frame, taper, order, z, framing->size, length + (length & 1), 0};
  for (int32_t row = 0; row < framing->frames; ++row) {
    for (int32_t c = 0; c < channels; ++c, out += framing->bands) {
      const int16_t *in = x + row * framing->step * channels + c;
      if (channels == 1 && length == start.length) {
        start.x = in;
      } else {
        for (int32_t t = 0; t < length; ++t) frame[t] = in[t * channels];
        frame[length] = 0;
      }
      const int32_t loudness = half_octaves(
          (ms_packed_energy(start.x, start.length) * (uint32_t)headroom >> MS_HEADROOM_BITS) + 1);
      start.factor = (int32_t)(factors[loudness & 3] >> (loudness >> 2));
      ms_packed_start(&start);
      const int32_t *next = twiddles;
      for (int32_t span = start.size & MS_RADIX_2_SIZES ? 2 : 4; span < count; next += 3 * span, span *= 4)
        ms_packed_stage(z, count, span, next);
      z[count] = z[0];
      ms_packed_powers(z, count, next);
      ms_frame_bands_fixed(z, 1, framing->bands, filters, log_floor, level + loudness * (MS_LOG_2 / 2), out);
    }
  }
}
