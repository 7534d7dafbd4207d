/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

static void sift_down(float *heap, int32_t count, int32_t hole, float value) {
  for (int32_t child; (child = 2 * hole + 1) < count; hole = child) {
    if (child + 1 < count) child += heap[child + 1] > heap[child];
    if (heap[child] <= value) break;
    heap[hole] = heap[child];
  }
  heap[hole] = value;
}

/* This is a heap sort. Quickselect is faster on average, but a measured latency would not bound its worst
 * case. */
static void sort_down_to(float *values, int32_t count, int32_t lowest_rank) {
  for (int32_t i = count / 2; i-- > 0;) sift_down(values, count, i, values[i]);
  while (--count > 0 && count >= lowest_rank) {
    const float displaced = values[count];
    values[count] = values[0];
    sift_down(values, count, 0, displaced);
  }
}

void ms_quartiles(const float *x, int32_t length, int32_t channels, float *scratch, float *out) {
  for (int32_t c = 0; c < channels; ++c) {
    for (int32_t t = 0; t < length; ++t) scratch[t] = x[t * channels + c];
    sort_down_to(scratch, length, (length - 1) / 4);
    for (int32_t quarter = 1; quarter <= 3; ++quarter) {
      const int32_t rank = quarter * (length - 1) / 4, out_of_range = quarter * (length - 1) % 4;
      const float step = out_of_range != 0 ? scratch[rank + 1] - scratch[rank] : 0.0f;
      out[(quarter - 1) * channels + c] = scratch[rank] + step * (0.25f * (float)out_of_range);
    }
  }
}
