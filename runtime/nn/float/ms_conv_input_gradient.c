/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_conv_input_gradient(const ms_conv_t *conv, int32_t by_channel, const float *dy,
                            const float *transposed, float *out) {
  const int32_t ins = conv->ins, outs = conv->outs, group = by_channel ? 1 : ins;
  const int32_t taps = conv->rows.taps * conv->columns.taps;
  for (int32_t i = 0; i < conv->rows.in * conv->columns.in * ins; ++i) out[i] = 0.0f;
  for (int32_t pixel = 0; pixel < conv->rows.out * conv->columns.out; ++pixel, dy += outs) {
    for (int32_t tap = 0; tap < taps; ++tap) {
      const int32_t read = ms_pixel_read(conv, pixel, tap);
      for (int32_t o = 0; read >= 0 && o < outs; ++o) {
        const int32_t first = read * ins + (by_channel ? o / (outs / ins) : 0);
        for (int32_t i = 0; i < group; ++i)
          out[first + i] += dy[o] * transposed[(tap * outs + o) * group + i];
      }
    }
  }
}
