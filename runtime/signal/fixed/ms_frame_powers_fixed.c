/* SPDX-License-Identifier: 0BSD */
#include "ms_normalize.h"

#include "ms_fixed_fft.h"

/* Writes the tapered frame in bit-reversed order. Returns a bound on the sum of its absolute values, shifted
 * down by MS_TAPER_SUM_SHIFT. */
static uint32_t load_frame(const ms_framing_t *framing, const int16_t *x, int32_t stride,
                           const uint16_t *taper, const uint16_t *order, uint32_t *z) {
  const int32_t length = framing->length, pairs = framing->size >> 3;
  uint32_t sum = (uint32_t)length;
  for (int32_t quarter = 0, t = 0; quarter < 4; ++quarter) {
    uint32_t *to = z + 4 * (quarter & 1) + (quarter & 2);
    const int32_t whole = ms_smaller((length - t) >> 1, pairs);
    if (whole > 0) {
      const ms_taper_t run = {x + t * stride, taper + t, order, stride, whole, to};
      sum += ms_taper_fixed(&run);
      t += 2 * whole;
    }
    for (int32_t i = whole; i < pairs; ++i) to[order[i] >> 2] = to[(order[i] >> 2) + 1] = 0;
    if (whole < pairs && t < length) {
      const int32_t last = x[t * stride] * taper[t];
      to[order[whole] >> 2] = (uint32_t)last;
      sum += ms_rough_abs(last) >> MS_TAPER_SUM_SHIFT;
      ++t;
    }
  }
  return sum;
}

int32_t ms_frame_powers_fixed(const ms_framing_t *framing, const int16_t *x, int32_t stride,
                              const uint16_t *taper, const uint16_t *order, const int32_t *twiddles,
                              uint32_t *z) {
  const int32_t size = framing->size;
  const uint32_t bound = load_frame(framing, x, stride, taper, order, z);
  /* A margin of 1/32 leaves room for rounding errors. */
  const int32_t up = ms_normalized(bound + (bound >> 5)).shift - 1 - MS_TAPER_SUM_SHIFT;
  ms_fft_first_stage_fixed(z, size, up > 0 ? up : 0, up > 0 ? 0 : -up);
  for (int32_t span = size & MS_RADIX_2_SIZES ? 4 : 8; span < size; twiddles += 3 * (span >> 1), span *= 4)
    ms_fft_stage_fixed(z, size, span, twiddles);
  z[size] = z[0];
  z[size + 1] = z[1];
  ms_fft_powers_fixed(z, size, twiddles);
  return -up;
}
