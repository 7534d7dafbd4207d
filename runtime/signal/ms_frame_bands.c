/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_front_ends.h"

#define ROW (1 << MS_EDGE_BITS)

typedef struct {
  float power, weight;
} sums_t;

/* Sums one side of a triangle, from the row at `at`, which is `distance` from the peak, outward by
 * `stride`. Weights fall evenly, so summing a running sum applies them with no product for each row. */
static inline sums_t side(const float *power, int32_t at, int32_t stride, int32_t distance, int32_t width) {
  if (width < ROW) width = ROW;
  const int32_t rows = (width - distance + ROW - 1) >> MS_EDGE_BITS;
  float running = 0.0f, ramp = 0.0f;
  for (int32_t k = 0; k < rows; ++k, at += stride) {
    ramp += running;
    running += power[at];
  }
  const float slope = (float)ROW / (float)width, count = (float)rows;
  const float foot = (float)(width - distance - (rows - 1) * ROW) * (1.0f / ROW);
  const sums_t sums = {slope * (foot * running + ramp), slope * count * (foot + 0.5f * (count - 1.0f))};
  return sums;
}

/* Rows are two apart. Only those strictly inside the triangle are read. */
static float triangle_mean(const float *power, const int32_t corners[3]) {
  const int32_t at = 2 * (corners[1] >> MS_EDGE_BITS), offset = corners[1] & (ROW - 1);
  const sums_t below = side(power, at, -2, offset, corners[1] - corners[0]);
  const sums_t above = side(power, at + 2, 2, ROW - offset, corners[2] - corners[1]);
  return (below.power + above.power) / (below.weight + above.weight);
}

void ms_frame_bands(const ms_framing_t *framing, float *frame, const float *cosines, const int32_t *edges,
                    float gain, float floor_power, float *out) {
  const int32_t size = framing->size;
  for (int32_t t = framing->length; t < size; ++t) frame[t] = 0.0f;
  ms_fft_power(frame, size, cosines, frame, 2);
  for (int32_t b = 0; b < framing->bands; ++b)
    out[b] = ms_log(triangle_mean(frame, edges + b) * gain + floor_power);
}
