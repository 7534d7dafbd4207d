/* SPDX-License-Identifier: 0BSD */
#include "ms_tracking.h"

/* A band is sampled on a grid of this many rows and columns, so a large box costs no more than a small one.
 */
#define GRID 3

void ms_looks(const uint8_t *frame, int32_t rows, int32_t columns, int32_t channels, const float *detections,
              int32_t count, float *out) {
  const int32_t bands = MS_LOOK / channels;
  for (int32_t index = 0; index < count; ++index, out += MS_DETECTION_WITH_LOOK) {
    const float *box = detections + index * MS_MOVING_DETECTION;
    float *look = out + MS_MOVING_DETECTION;
    for (int32_t i = 0; i < MS_DETECTION_WITH_LOOK; ++i) out[i] = i < MS_MOVING_DETECTION ? box[i] : 0.0f;
    for (int32_t line = 0; box[4] > 0.0f && line < bands * GRID; ++line) {
      const int32_t y = ms_pixel_at(box[1] + box[3] * ((float)line + 0.5f) / (float)(bands * GRID), rows - 1);
      for (int32_t step = 0; step < GRID; ++step) {
        /* A box's sides are mostly background. */
        const int32_t x = ms_pixel_at(box[0] + box[2] * (0.35f + 0.15f * (float)step), columns - 1);
        for (int32_t i = 0; i < channels; ++i)
          look[line / GRID * channels + i] += (float)frame[(y * columns + x) * channels + i] / (GRID * GRID);
      }
    }
  }
}
