/* SPDX-License-Identifier: 0BSD */
/* The least of the four runs' nth keys has at most 4 (n - 1) keys before it. So while more than that lie
 * before the rank, the first n keys of its run can be dropped at once. */
#include "ms_sorting.h"

#if !MS_THUMB2

static inline int32_t nth_key(const ms_four_runs_t *runs, int32_t run, int32_t n) {
  return n <= runs->end[run] - runs->start[run] ? runs->start[run][n - 1] : MS_RUN_END;
}

/* Returns the nth of the keys that are left. */
static inline int32_t drop(ms_four_runs_t *runs, int32_t run, int32_t n) {
  runs->start[run] += n;
  return nth_key(runs, run, n);
}

static inline int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }

/* Drops the `rank` smallest keys, and returns the smallest that is left. */
static int32_t select_rank(ms_four_runs_t *runs, int32_t rank) {
  int32_t n = 1;
  while (rank > MS_RUNS * (2 * n - 1)) n *= 2;
  for (;; n >>= 1) {
    int32_t a = nth_key(runs, 0, n), b = nth_key(runs, 1, n), c = nth_key(runs, 2, n),
            d = nth_key(runs, 3, n);
    for (; rank > MS_RUNS * (n - 1); rank -= n) {
      if (a <= b && a <= c && a <= d) {
        a = drop(runs, 0, n);
      } else if (b <= c && b <= d) {
        b = drop(runs, 1, n);
      } else if (c <= d) {
        c = drop(runs, 2, n);
      } else {
        d = drop(runs, 3, n);
      }
    }
    if (n == 1) return smaller(smaller(a, b), smaller(c, d));
  }
}

void ms_select_ranks(const ms_four_runs_t *runs, const int32_t *gaps, int32_t *out) {
  int32_t least = INT32_MAX, most = INT32_MIN;
  for (int32_t run = 0; run < MS_RUNS; ++run) {
    least = smaller(*runs->start[run], least);
    most = runs->end[run][-1] > most ? runs->end[run][-1] : most;
  }
  *out++ = least;
  *out++ = most;
  ms_four_runs_t left = *runs;
  while (*gaps >= 0) *out++ = select_rank(&left, *gaps++);
}

#endif
