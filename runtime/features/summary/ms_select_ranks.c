/* SPDX-License-Identifier: 0BSD */
/* The least of the four runs' nth keys has at most 4 (n - 1) keys before it. So while more than that lie
 * before the rank, the first n keys of its run can be dropped at once. */
#include "ms_sorting.h"

#if !MS_THUMB2

static inline int32_t nth_key(const int32_t *next, const int32_t *end, int32_t n) {
  return n <= end - next ? next[n - 1] : MS_RUN_END;
}

static inline int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

void ms_select_ranks(const ms_four_runs_t *runs, const int32_t *gaps, int32_t *out) {
  const int32_t *const *end = runs->end;
  const int32_t *next[MS_RUNS] = {runs->start[0], runs->start[1], runs->start[2], runs->start[3]};
  /* These are the runs' nth keys, and between ranks their first. */
  int32_t a = *next[0], b = *next[1], c = *next[2], d = *next[3];
  *out++ = smaller(smaller(a, b), smaller(c, d));
  *out++ = larger(larger(end[0][-1], end[1][-1]), larger(end[2][-1], end[3][-1]));
  for (; *gaps >= 0; ++gaps) {
    int32_t left = *gaps, n = 1;
    while (left >= 7 * n) n *= 2;
    for (int32_t known = 1; n > 0; known = n, n >>= 1) {
      if (n != known) {
        a = nth_key(next[0], end[0], n);
        b = nth_key(next[1], end[1], n);
        c = nth_key(next[2], end[2], n);
        d = nth_key(next[3], end[3], n);
      }
      for (; left > MS_RUNS * (n - 1); left -= n) {
        if (a <= b && a <= c && a <= d) {
          a = nth_key(next[0] += n, end[0], n);
        } else if (b <= c && b <= d) {
          b = nth_key(next[1] += n, end[1], n);
        } else if (c <= d) {
          c = nth_key(next[2] += n, end[2], n);
        } else {
          d = nth_key(next[3] += n, end[3], n);
        }
      }
    }
    *out++ = smaller(smaller(a, b), smaller(c, d));
  }
}

#endif
