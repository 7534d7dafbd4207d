/* SPDX-License-Identifier: 0BSD */
/* A channel is merge-sorted until at most four runs are left, and the ranks are then found among those.
 * Quickselect is faster on average, but a measured latency would not bound its worst case. */
#include "ms_sorting.h"

#include "ms_summary.h"

/* Makes a run of the last few values, which it pads with keys that sort after every number. */
static inline void sort_rest(const float *x, int32_t count, int32_t channels, int32_t *out) {
  float padded[MS_GROUP_KEYS];
  for (int32_t i = 0; i < MS_GROUP_KEYS; ++i)
    padded[i] = i < count ? x[i * channels] : ms_value_of(MS_RUN_END - 1);
  ms_sort_groups(padded, 1, 1, out);
}

/* Leaves runs of `width` groups at the start of scratch. */
static inline void sort(const float *x, int32_t length, int32_t channels, int32_t width, int32_t *scratch) {
  const int32_t whole = length >> 3, rest = length & 7;
  int32_t *keys = scratch + (width - 1) * MS_GROUP_PITCH;
  if (whole > 0) ms_sort_groups(x, channels, whole, keys);
  if (rest > 0) sort_rest(x + (length - rest) * channels, rest, channels, keys + whole * MS_GROUP_PITCH);
  for (int32_t merged = 1; merged < width; keys -= merged * MS_GROUP_PITCH, merged *= 2)
    ms_merge_runs(keys, (length + 7) >> 3, merged);
}

void ms_ranked_keys(const float *x, int32_t length, int32_t channels, int32_t width, const int32_t *gaps,
                    int32_t keys, int32_t *scratch, int32_t *out) {
  ms_four_runs_t runs;
  const int32_t full = width * MS_GROUP_KEYS, *first_end = scratch + (length < full ? length : full);
  for (int32_t run = 0, left = length; run < MS_RUNS; ++run, left -= full) {
    runs.start[run] = left > 0 ? scratch + run * width * MS_GROUP_PITCH : first_end;
    runs.end[run] = left > 0 ? runs.start[run] + (left < full ? left : full) : first_end;
  }
  for (const float *end = x + channels; x != end; ++x, out += keys) {
    sort(x, length, channels, width, scratch);
    ms_select_ranks(&runs, gaps, out);
  }
}
