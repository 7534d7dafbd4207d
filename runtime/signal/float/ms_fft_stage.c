/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

#if !MS_FLOAT_ASSEMBLY

/* Returns the cosine and sine of 2 pi k / size, up to three quarters of a turn. */
static inline ms_complex_t angle(const float *cosines, int32_t size, int32_t k) {
  const int32_t quarter = size >> 2;
  return ms_complex(cosines[k <= 2 * quarter ? k : size - k],
                    cosines[k < quarter ? quarter - k : k - quarter]);
}

void ms_fft_stage(float *z, int32_t size, int32_t span, const float *cosines, int32_t step) {
  for (float *at = z; at != z + size; at += 4 * span) {
    ms_put_four(at, span,
                ms_crossed(ms_two_butterflies(ms_complex_at(at), ms_complex_at(at + span),
                                              ms_complex_at(at + 2 * span), ms_complex_at(at + 3 * span))));
  }
  for (int32_t j = 2, k = step; j < span; j += 2, k += step) {
    const ms_complex_t once = ms_complex(cosines[k], cosines[(size >> 2) - k]),
                       twice = angle(cosines, size, 2 * k), thrice = angle(cosines, size, 3 * k);
    for (int32_t i = j; i < size; i += 4 * span) {
      float *at = z + i;
      ms_put_four(
          at, span,
          ms_crossed(ms_two_butterflies(ms_complex_at(at), ms_turned_back(ms_complex_at(at + span), twice),
                                        ms_turned_back(ms_complex_at(at + 2 * span), once),
                                        ms_turned_back(ms_complex_at(at + 3 * span), thrice))));
    }
  }
}

#endif
