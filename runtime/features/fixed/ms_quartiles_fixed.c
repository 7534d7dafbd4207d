/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

#include "ms_sorting.h"

/* The samples are their own keys. The last group is padded with the largest that there can be. */
static void sort_groups(const int16_t *x, int32_t length, int32_t *out) {
  int16_t padded[MS_GROUP_KEYS];
  for (; length > 0; length -= MS_GROUP_KEYS, out += MS_GROUP_PITCH) {
    if (length < MS_GROUP_KEYS) {
      for (int32_t i = 0; i < MS_GROUP_KEYS; ++i) padded[i] = i < length ? x[i] : INT16_MAX;
      x = padded;
    }
    ms_write_group(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7], out);
    x += MS_GROUP_KEYS;
  }
}

void ms_quartiles_fixed(const int16_t *x, int32_t length, int32_t channels, int32_t width,
                        const int32_t *gaps, const int32_t *places, int32_t *scratch, float *out) {
  ms_four_runs_t runs;
  ms_locate_runs(scratch, length, width, &runs);
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    int32_t keys[2 + 6]; /* These are the extremes, and at most two ranks for each quartile. */
    sort_groups(x + MS_FIXED_HEADER, length, ms_first_group(scratch, width));
    ms_merge_groups(ms_first_group(scratch, width), length, width);
    ms_select_ranks(&runs, gaps, keys);
    for (int32_t row = 0; row < 3; ++row) {
      const int32_t *below = keys + (places[row] >> 2), past = places[row] & 3;
      const int32_t fourths = 4 * *below + (past != 0 ? (below[1] - *below) * past : 0);
      out[row * channels + c] = ms_sample_value(x, (float)fourths * 0.25f);
    }
  }
}
