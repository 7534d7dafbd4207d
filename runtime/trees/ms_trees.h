/* SPDX-License-Identifier: 0BSD */
/* This kernel runs decision trees over int8 features. Numbers of several bytes are little-endian.
 *
 * A tree's code is its count of splits in two bytes, then its splits, each before its left and then its right
 * subtree. A split is a byte of threshold + 128, then the feature's number in `feature_bits` bits, and above
 * those the count of splits in its left subtree. A subtree has one more leaf than splits, so that count finds
 * both the right subtree and its leaves, and no pointer is stored. Features above the threshold go right.
 *
 * A leaf is a row of `outputs` values. If leaves share rows, each tree's code ends with a byte for each leaf,
 * from left to right, that names its row. Otherwise the rows are in the order of the leaves. */
#ifndef MS_TREES_H
#define MS_TREES_H

#include <stdint.h>

typedef struct {
  int32_t trees, outputs;
  int32_t split_bytes; /* This is 3 or 4. */
  int32_t feature_bits, shares_rows;
} ms_trees_t;

/* Computes scale * (base + the sum of the leaves that x reaches). `sums` is scratch memory, with one value
 * for each output. */
void ms_trees(const ms_trees_t *layout, const int8_t *x, const uint8_t *code, const int8_t *rows,
              const int32_t *base, float scale, int32_t *sums, float *out);

#endif
