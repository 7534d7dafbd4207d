/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

void ms_frame_bands(const float *power, int32_t bands, const int32_t *spans, const float *shapes, float gain,
                    float floor_power, float *out) {
  ms_band_means(power, bands, spans, shapes, out);
  for (const float *end = out + bands; out != end; ++out) *out = ms_log(*out * gain + floor_power);
}
