/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_front_ends.h"

/* An even coefficient's cosines are symmetric about the middle band, and an odd one's are antisymmetric. The
 * upper bands therefore read the table backward. */
void ms_cepstrum(const float *x, int32_t rows, int32_t bands, const float *cosines, int32_t coefficients,
                 float *out) {
  const int32_t lower = (bands + 1) >> 1, upper = bands >> 1;
  for (int32_t row = 0; row < rows; ++row, x += bands, out += coefficients) {
    for (int32_t k = 0; k < coefficients; k += 2) {
      const float *in = x, *at = cosines + k * lower;
      float even = 0.0f, odd = 0.0f;
      if (lower & 1) {
        even += in[0] * at[0];
        odd += in[0] * at[1];
        ++in, at += 2;
      }
      for (; in != x + lower; in += 2, at += 4) {
        const float a = in[0], b = in[1], even_a = at[0], odd_a = at[1], even_b = at[2], odd_b = at[3];
        even = even + a * even_a + b * even_b;
        odd = odd + a * odd_a + b * odd_b;
      }
      at -= 2 * (bands & 1);
      if (upper & 1) {
        even += in[0] * at[-2];
        odd -= in[0] * at[-1];
        ++in, at -= 2;
      }
      for (; in != x + bands; in += 2, at -= 4) {
        const float a = in[0], b = in[1], even_a = at[-2], odd_a = at[-1], even_b = at[-4], odd_b = at[-3];
        even = even + a * even_a + b * even_b;
        odd = odd - a * odd_a - b * odd_b;
      }
      out[k] = even;
      if (k + 1 < coefficients) out[k + 1] = odd;
    }
    out[0] *= 0.70710678f;
  }
}
