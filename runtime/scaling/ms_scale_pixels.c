/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

#include "ms_scaling.h"

static int32_t shift_within(int32_t x, int32_t most) { return x < 0 ? 0 : x > most ? most : x; }

void ms_scale_pixels(const uint16_t *x, int32_t length, int32_t channels, const int32_t *table, int32_t base,
                     int8_t *out) {
  for (int32_t c = 0; c < channels; ++c, table += 4) {
    const int32_t up = shift_within(MS_TOP_BIAS - table[0], 27),
                  down = shift_within(table[0] - MS_TOP_BIAS, 31);
    const int32_t out_of_range = 1 << (27 - up);
    for (int32_t i = c; i < length * channels; i += channels) {
      const int32_t pixel = x[i];
      out[i] = ms_scaled_int8((pixel < out_of_range ? pixel : out_of_range) << up >> down, table, base);
    }
  }
}
