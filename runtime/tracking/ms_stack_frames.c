/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_tracking.h"

void ms_stack_frames(const uint8_t *frame, const uint8_t *previous, const uint8_t *foreground,
                     int32_t has_foreground, int32_t rows, int32_t columns, int32_t channels,
                     const float *reports, int32_t count, float threshold, uint8_t *out) {
  const int32_t depth = 2 * channels + has_foreground + 1;
  for (uint8_t *pixel = out; pixel < out + rows * columns * depth; pixel += depth) {
    for (int32_t channel = 0; channel < channels; ++channel) {
      pixel[channel] = *frame++;
      pixel[channels + channel] = *previous++;
    }
    if (has_foreground) {
      /* A network pads its input with the level of 128, which must therefore mean no foreground. */
      const uint8_t difference = *foreground++;
      pixel[depth - 2] = (uint8_t)(difference < 128 ? 128 + difference : 255);
    }
    pixel[depth - 1] = 0;
  }
  for (const float *report = reports; report < reports + count * MS_REPORT; report += MS_REPORT) {
    if (report[0] == 0.0f || report[5] < threshold) continue;
    const float across = report[1] + 0.5f * report[3], down = report[2] + 0.5f * report[4];
    const float sigma = 1.0f + 0.1f * ms_sqrt(ms_abs(report[3] * report[4])), reach = 2.5f * sigma;
    const float falloff = -0.5f / (sigma * sigma);
    for (int32_t y = ms_pixel_at(down - reach, rows); y < ms_pixel_at(down + reach + 1.0f, rows); ++y) {
      for (int32_t x = ms_pixel_at(across - reach, columns); x < ms_pixel_at(across + reach + 1.0f, columns);
           ++x) {
        const float dx = (float)x + 0.5f - across, dy = (float)y + 0.5f - down;
        const uint8_t intensity = (uint8_t)(255.0f * ms_exp(falloff * (dx * dx + dy * dy)));
        uint8_t *heat = out + (y * columns + x + 1) * depth - 1;
        if (intensity > *heat) *heat = intensity;
      }
    }
  }
}
