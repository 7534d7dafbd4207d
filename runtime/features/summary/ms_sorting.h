/* SPDX-License-Identifier: 0BSD */
/* Floats are sorted as integer keys of the same order, which compare faster. A run is a sorted list of whole
 * groups of 8 keys, followed by MS_RUN_END. */
#ifndef MS_SORTING_H
#define MS_SORTING_H

#include "ms_math.h"

#include "ms_thumb2.h"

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
 * shorter or alone. The results start `width` groups before `runs`, and overwrite only keys that were read.
 */
void ms_merge_runs(int32_t *runs, int32_t groups, int32_t width);

/* This says where the keys of four runs lie, without their padding. An empty run lies at the end of the
 * first, which is not empty. */
enum { MS_RUNS = 4 };
typedef struct {
  const int32_t *start[MS_RUNS], *end[MS_RUNS];
} ms_four_runs_t;

/* Writes the keys that ms_ranked_keys gives for one channel. */
void ms_select_ranks(const ms_four_runs_t *runs, const int32_t *gaps, int32_t *out);

/* This is a sorting network for 8 values, with the fewest comparisons that can do it. */
/* clang-format off */
#define MS_NETWORK(ORDER, a, b, c, d, e, f, g, h)     \
  ORDER(a, c) ORDER(b, d) ORDER(e, g) ORDER(f, h)     \
  ORDER(a, e) ORDER(b, f) ORDER(c, g) ORDER(d, h)     \
  ORDER(a, b) ORDER(c, d) ORDER(e, f) ORDER(g, h)     \
  ORDER(c, e) ORDER(d, f) ORDER(b, e) ORDER(d, g)     \
  ORDER(b, c) ORDER(d, e) ORDER(f, g)
/* clang-format on */

#endif
