/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_tracking.h"

/* A box gives way to one of twice its area that scores this share as much. A leg can look more like a person
 * than the whole person does. */
#define LARGER_SCORE 0.6f

static float common_length(const float *a, const float *b) {
  return ms_greater(ms_lesser(a[0] + a[2], b[0] + b[2]) - ms_greater(a[0], b[0]), 0.0f);
}

void ms_suppress(const float *detections, int32_t count, int32_t width, float share, float *out) {
  const float *const end = detections + count * width;
  for (const float *box = detections; box < end; box += width, out += width) {
    const float area = box[2] * box[3];
    int is_kept = box[4] > 0.0f;
    for (const float *other = detections; is_kept && other < end && other[4] > 0.0f; other += width) {
      const float other_area = other[2] * other[3];
      const int outranks = other_area > 2.0f * area   ? other[4] > LARGER_SCORE * box[4]
                           : area > 2.0f * other_area ? box[4] <= LARGER_SCORE * other[4]
                                                      : other < box;
      is_kept = !outranks || common_length(box, other) * common_length(box + 1, other + 1) <= share * area;
    }
    for (int32_t i = 0; i < width; ++i) out[i] = is_kept ? box[i] : 0.0f;
  }
}
