/* SPDX-License-Identifier: 0BSD */
/* Random convolution kernels, after MiniRocket (Dempster, Schmidt and Webb, 2021). A kernel has nine evenly
 * spaced taps. Its output is the sum of three of them less a third of all nine, so it takes only additions.
 * Each of its features is the share of its outputs above a threshold, so no output is stored. */
#ifndef MS_RANDOM_KERNELS_H
#define MS_RANDOM_KERNELS_H

#include <stdint.h>

enum { MS_KERNEL_TAPS = 9, MS_KERNEL_FEATURES = 4, MS_MIX_CHANNELS = 4 };
/* A mix is clamped to this, so that a kernel's output fits in 16 bits. */
enum { MS_MIX_LIMIT = 8000, MS_MIX_MOST_WEIGHT = 4095 };

/* A mix is the signal that kernels read: (a weighted sum of channels >> shift) - offset. With `differences`,
 * the sum's change from the row before takes its place. A term is 256 * weight + channel. */
enum { MS_MIX_SHIFT, MS_MIX_OFFSET, MS_MIX_DIFFERENCES, MS_MIX_TERMS, MS_MIX_VALUES = 7 };
/* A group is a number of kernels with one mix and one dilation. If it is padded, it has an output for every
 * row, and reads zeros beyond the window. */
enum { MS_GROUP_MIX, MS_GROUP_DILATION, MS_GROUP_PADDED, MS_GROUP_KERNELS, MS_GROUP_VALUES };
/* A kernel has its three taps as hexadecimal digits, and then a threshold and a scaling for each feature. A
 * scaling's high byte is the usual share in 256ths, and its low byte is a gain. */
enum { MS_KERNEL_CHOSEN, MS_KERNEL_THRESHOLDS, MS_KERNEL_SCALINGS = 5, MS_KERNEL_VALUES = 9 };

/* `margin` is four times the largest dilation of a padded group. */
typedef struct {
  int32_t length, channels, groups, margin;
} ms_kernel_bank_t;

/* The scratch memory has 2 * (length + margin) values. */
void ms_random_kernels(const ms_kernel_bank_t *bank, const int16_t *x, const int32_t *mixes,
                       const int16_t *groups, const int16_t *kernels, int16_t *scratch, int8_t *out);

/* This gives the same features for a window that moves by `stride` rows at each call. It counts only the
 * outputs that come, go or read the padding, and keeps the other counts. They are whole numbers, so nothing
 * drifts. The state starts as zeros, and has one value more than there are features. The features are right
 * from the call whose strides add up to a window. */
void ms_running_kernels(const ms_kernel_bank_t *bank, const int16_t *x, const int32_t *mixes,
                        const int16_t *groups, const int16_t *kernels, int32_t stride, int16_t *state,
                        int16_t *scratch, int8_t *out);
/* Its further calls take about as long as counting this many outputs. */
enum { MS_RUNNING_OVERHEAD = 24 };
/* True if keeping counts is quicker for a kernel with this many outputs that read no padding. */
static inline int32_t ms_running_saves(int32_t steady, int32_t stride) {
  return steady > 2 * stride + MS_RUNNING_OVERHEAD;
}

/* The remaining functions are its steps. */
void ms_mix_channels(const int16_t *x, int32_t length, int32_t channels, const int32_t *mix, int16_t *out);
/* Gives a third of the sum of the nine taps that start at each of `count` places. */
void ms_tap_thirds(const int16_t *x, int32_t count, int32_t dilation, int16_t *out);
/* Counts the places where taps[0] + taps[1] + taps[2] - thirds exceeds each of the four thresholds. */
void ms_count_above(const int16_t *const *taps, const int16_t *thirds, int32_t count,
                    const int16_t *thresholds, int32_t *counts);

#endif
