/* SPDX-License-Identifier: 0BSD */
/* Floats are sorted as integer keys of the same order, which compare faster. A run is a sorted list of whole
 * groups of 8 keys, followed by MS_RUN_END. */
#ifndef MS_SORTING_H
#define MS_SORTING_H

#include "ms_math.h"

#include "ms_thumb2.h"

/* A large core would mispredict half of a sort's branches, so it gets conditional moves. A small one may have
 * none, but its branches are cheap. */
#if defined(__x86_64__) || defined(__aarch64__)
#define MS_PREDICTS_BRANCHES 1
#else
#define MS_PREDICTS_BRANCHES 0
#endif

#define MS_RUN_END INT32_MAX
/* A run of g groups has room for g * MS_GROUP_PITCH keys. */
enum { MS_GROUP_KEYS = 8, MS_GROUP_PITCH = 9 };

/* Reverses the order of the negative numbers. This is its own inverse. */
static inline uint32_t ms_flip_negative(uint32_t bits) { return bits ^ (uint32_t)((int32_t)bits >> 31) >> 1; }
/* No key equals MS_RUN_END, except that of one NaN. */
static inline int32_t ms_key_of(float x) { return (int32_t)ms_flip_negative(ms_bits(x)); }
static inline float ms_value_of(int32_t key) { return ms_from_bits(ms_flip_negative((uint32_t)key)); }

/* Makes a run of each of one or more groups of 8 values, which are `step` apart in x. */
void ms_sort_groups(const float *x, int32_t step, int32_t groups, int32_t *out);
/* Merges each two neighbouring runs of `width` groups. There are `groups` in all, so the last run may be
 * shorter or alone. The results start `width` groups before `runs`, so they overwrite no unread key. */
void ms_merge_runs(int32_t *runs, int32_t groups, int32_t width);

/* This says where the keys of four runs lie, without their padding. An empty run lies at the end of the
 * first, which is not empty. */
enum { MS_RUNS = 4 };
typedef struct {
  const int32_t *start[MS_RUNS], *end[MS_RUNS];
} ms_four_runs_t;

/* Writes the keys that ms_ranked_keys gives for one channel. */
void ms_select_ranks(const ms_four_runs_t *runs, const int32_t *gaps, int32_t *out);

/* The groups start here in scratch, so that the last runs start at its beginning. */
static inline int32_t *ms_first_group(int32_t *scratch, int32_t width) {
  return scratch + (width - 1) * MS_GROUP_PITCH;
}

static inline void ms_merge_groups(int32_t *groups, int32_t length, int32_t width) {
  for (int32_t merged = 1; merged < width; groups -= merged * MS_GROUP_PITCH, merged *= 2)
    ms_merge_runs(groups, (length + 7) >> 3, merged);
}

static inline void ms_locate_runs(const int32_t *scratch, int32_t length, int32_t width,
                                  ms_four_runs_t *runs) {
  const int32_t full = width * MS_GROUP_KEYS, *first_end = scratch + (length < full ? length : full);
  for (int32_t run = 0; run < MS_RUNS; ++run, length -= full) {
    runs->start[run] = length > 0 ? scratch + run * width * MS_GROUP_PITCH : first_end;
    runs->end[run] = length > 0 ? runs->start[run] + (length < full ? length : full) : first_end;
  }
}

/* This is a sorting network for 8 values, with the fewest comparisons that can do it. */
/* clang-format off */
#define MS_NETWORK(ORDER, a, b, c, d, e, f, g, h)     \
  ORDER(a, c) ORDER(b, d) ORDER(e, g) ORDER(f, h)     \
  ORDER(a, e) ORDER(b, f) ORDER(c, g) ORDER(d, h)     \
  ORDER(a, b) ORDER(c, d) ORDER(e, f) ORDER(g, h)     \
  ORDER(c, e) ORDER(d, f) ORDER(b, e) ORDER(d, g)     \
  ORDER(b, c) ORDER(d, e) ORDER(f, g)
/* clang-format on */

static inline void ms_order(int32_t *low, int32_t *high) {
  const int32_t a = *low, b = *high;
#if MS_PREDICTS_BRANCHES
  *low = a < b ? a : b;
  *high = a < b ? b : a;
#else
  if (a > b) {
    *low = b;
    *high = a;
  }
#endif
}

#define MS_ORDER(a, b) ms_order(&(a), &(b));

/* Writes a run of 8 keys. */
static inline void ms_write_group(int32_t a, int32_t b, int32_t c, int32_t d, int32_t e, int32_t f, int32_t g,
                                  int32_t h, int32_t *out) {
  MS_NETWORK(MS_ORDER, a, b, c, d, e, f, g, h)
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = d;
  out[4] = e;
  out[5] = f;
  out[6] = g;
  out[7] = h;
  out[MS_GROUP_KEYS] = MS_RUN_END;
}

#endif
