/* SPDX-License-Identifier: 0BSD */
/* The steps of the rule language. A truth is the float 0 or 1. */
#ifndef MS_RULES_H
#define MS_RULES_H

#include <stdint.h>

/* These repeat b's `period` values along a's `count`, and may write over a. */
/* 0 where b is 0. */
void ms_divide(const float *a, int32_t count, const float *b, int32_t period, float *out);
/* `relation` is the sum of those that count as true. */
#define MS_LESS 1
#define MS_EQUAL 2
#define MS_GREATER 4
void ms_compare(const float *a, int32_t count, const float *b, int32_t period, int32_t relation, float *out);

void ms_select(const float *condition, const float *a, const float *b, int32_t count, float *out);
/* 1 for the first of the largest values, and 0 for the others. */
void ms_one_hot(const float *x, int32_t count, float *out);

void ms_absolute(const float *x, int32_t count, float *out);
/* 0 below 0. */
void ms_square_root(const float *x, int32_t count, float *out);
/* Of x plus this many quarter turns. An x beyond +-1e5 counts as 0. */
void ms_sine(const float *x, int32_t count, int32_t quarters, float *out);
/* Of x up to 80. */
void ms_exponential(const float *x, int32_t count, float *out);
/* Of x kept within 1e-30 and 1e30. */
void ms_logarithm(const float *x, int32_t count, float *out);

/* Whether exactly two places are `ends`, and the true `edges` are one path between them that meets no place
 * twice. `joins` has each edge's two places. */
void ms_path(const float *edges, int32_t count, const int32_t *joins, const float *ends, int32_t places,
             float *out);
/* The most probable outputs that a decision diagram accepts. A node is a variable and the nodes for its being
 * false and true, which come earlier; nodes 0 and 1 refuse and accept. Variables from `outputs` on are truths
 * in `givens`. An output that the diagram leaves free is as in `plain`, and so are all if it accepts nothing.
 * `costs` has room for a float for each node. */
void ms_decode(const int16_t *nodes, int32_t root, const float *logits, const float *plain, int32_t outputs,
               const float *givens, float *costs, float *out);

/* Time operators, called once for each result. A state starts as zeros, and its first value is the answer.
 * Times are in results, and stay far below 2^24, so floats count them exactly. */

/* 2 values of state. Whether x has been true `ticks` times in a row. */
void ms_held_for(float *state, const float *x, float ticks);
/* 2 values. Whether x is true, or was at most `ticks` ago. */
void ms_in_last(float *state, const float *x, float ticks);
/* 2 values. Takes x's value once x has had it `ticks` times in a row. */
void ms_debounced(float *state, const float *x, float ticks);
/* 2 values. Starts at x, then moves by `share` of the way to it. */
void ms_smoothed(float *state, const float *x, float share);
/* 2 values. The x of the call before. */
void ms_previous(float *state, const float *x);
/* 3 values. True throughout a spell of `second` if `wanted` says whether `first` was true at most `ticks`
 * before the spell began, with no `breaker` since. */
void ms_in_order(float *state, const float *first, const float *second, const float *breaker, float ticks,
                 int32_t wanted);
/* 2 + `times` values. Whether that many spells of x began at most `ticks` ago. */
void ms_times_within(float *state, const float *x, int32_t times, float ticks);

#endif
