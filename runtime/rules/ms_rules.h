/* SPDX-License-Identifier: 0BSD */
/* These kernels implement the rule language. A Boolean is the float 0 or 1. */
#ifndef MS_RULES_H
#define MS_RULES_H

#include <stdint.h>

/* These repeat b's `period` values along a's `count`, and may write over a. */
/* The quotient is 0 where b is 0. */
void ms_divide(const float *a, int32_t count, const float *b, int32_t period, float *out);
/* `relation` is the sum of the outcomes that count as true. */
#define MS_LESS 1
#define MS_EQUAL 2
#define MS_GREATER 4
void ms_compare(const float *a, int32_t count, const float *b, int32_t period, int32_t relation, float *out);

void ms_select(const float *condition, const float *a, const float *b, int32_t count, float *out);
/* Writes 1 for the first of the largest values, and 0 for the others. */
void ms_one_hot(const float *x, int32_t count, float *out);

void ms_absolute(const float *x, int32_t count, float *out);
/* The result is 0 for a negative x. */
void ms_square_root(const float *x, int32_t count, float *out);
/* Computes the sine of x plus this many quarter turns. An x beyond +-1e5 counts as 0. */
void ms_sine(const float *x, int32_t count, int32_t quarters, float *out);
/* Computes exp(x), where an x above 80 counts as 80. */
void ms_exponential(const float *x, int32_t count, float *out);
/* Computes log(x), with x clamped between 1e-30 and 1e30. */
void ms_logarithm(const float *x, int32_t count, float *out);

/* Tests whether exactly two of the `places` vertices are `ends`, and the true `edges` form one simple path
 * between them. `joins` has the two vertices of each edge. */
void ms_path(const float *edges, int32_t count, const int32_t *joins, const float *ends, int32_t places,
             float *out);
/* Finds the most probable outputs that a decision diagram accepts. A node is a variable and the nodes for
 * its being false and true, which come earlier; nodes 0 and 1 reject and accept. Variables from `outputs`
 * on are Booleans in `givens`. An output that the diagram leaves free is as in `plain`, and so are all if
 * it accepts nothing. `costs` has room for a float for each node. */
void ms_decode(const int16_t *nodes, int32_t root, const float *logits, const float *plain, int32_t outputs,
               const float *givens, float *costs, float *out);

/* Records a param's new value, and a 1 after it. It ignores a value outside the bounds, and a NaN. */
void ms_change_param(float *change, float value, float least, float most);

/* Rounds a time to a whole number of results, which come `period` seconds apart. That is at least 1. */
#define MS_MOST_TICKS 8388608
void ms_ticks(const float *seconds, float period, float *out);
/* Computes the `share` that gives ms_smoothed this time constant. */
void ms_smoothing_share(const float *seconds, float period, float *out);

/* The time operators are called once for each result. A state starts as zeros, and its first value is the
 * answer. Times are counted in results, and stay far below 2^24, so floats hold them exactly. */

/* Tests whether x has been true `ticks` times in a row. The state has 2 values. */
void ms_held_for(float *state, const float *x, const float *ticks);
/* Tests whether x is true, or was true at most `ticks` ago. The state has 2 values. */
void ms_in_last(float *state, const float *x, const float *ticks);
/* Takes x's value once x has had it `ticks` times in a row. The state has 2 values. */
void ms_debounced(float *state, const float *x, const float *ticks);
/* Computes an exponential moving average, which starts at x and then moves `share` of the way to it. The
 * state has 2 values. */
void ms_smoothed(float *state, const float *x, const float *share);
/* Gives the x of the previous call. The state has 2 values. */
void ms_previous(float *state, const float *x);
/* Adds x to the sum of all its earlier values. */
void ms_total(float *state, const float *x);
/* When `second` turns true, this checks whether `first` was true at most `ticks` earlier, with no
 * `breaker` since. If the outcome equals `wanted`, the answer is true for as long as `second` stays true.
 * The state has 3 values. */
void ms_in_order(float *state, const float *first, const float *second, const float *breaker,
                 const float *ticks, int32_t wanted);
/* Tests whether x has turned true `times` times within the last `ticks`. `times` is rounded, and
 * counts as at least 1 and at most `most`. The state has 2 + `most` values. */
void ms_times_within(float *state, const float *x, int32_t most, const float *times, const float *ticks);

#endif
