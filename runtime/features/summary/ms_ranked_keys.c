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
  int32_t *keys = ms_first_group(scratch, width);
  if (whole > 0) ms_sort_groups(x, channels, whole, keys);
  if (rest > 0) sort_rest(x + (length - rest) * channels, rest, channels, keys + whole * MS_GROUP_PITCH);
  ms_merge_groups(keys, length, width);
}

void ms_ranked_keys(const float *x, int32_t length, int32_t channels, int32_t width, const int32_t *gaps,
                    int32_t keys, int32_t *scratch, int32_t *out) {
  ms_four_runs_t runs;
  ms_locate_runs(scratch, length, width, &runs);
  for (const float *end = x + channels; x != end; ++x, out += keys) {
    sort(x, length, channels, width, scratch);
    ms_select_ranks(&runs, gaps, out);
  }
}
