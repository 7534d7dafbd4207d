/* SPDX-License-Identifier: 0BSD */
/* This has the work of both ms_random_kernels and ms_running_kernels. It is inline, so that the first has
 * none of the second's code. */
#ifndef MS_KERNEL_GROUPS_H
#define MS_KERNEL_GROUPS_H

#include "ms_int8.h"
#include "ms_random_kernels.h"

/* A run of a group's outputs. Its counts add to this window's and to those that the next window keeps, each
 * with its own sign. */
typedef struct {
  int32_t first, end, now, kept;
} ms_counted_t;

enum { MS_MOST_SPANS = 4 };

/* The share is in 65536ths. With a gain of 1, half of that range is 32 levels. */
static inline int8_t ms_scaled_share(int32_t share, int32_t scaling) {
  return ms_saturate(((share - (scaling & 0xFF00) - 128) * (scaling & 0xFF)) >> 10);
}

/* The outputs from `low` to `high` only move when the window does. The kept counts cover at most `seen` of
 * them, which end a stride before `high`. Returns the number of spans. */
static inline int32_t ms_spans_to_count(int32_t count, int32_t low, int32_t high, int32_t stride,
                                        int32_t seen, ms_counted_t *spans) {
  if (stride == 0 || !ms_running_saves(high - low, stride)) {
    spans[0] = (ms_counted_t){0, count, 1, 0};
    return 1;
  }
  const int32_t oldest = high - stride - seen;
  spans[0] = (ms_counted_t){0, low, 1, 0};
  spans[1] = (ms_counted_t){oldest > low ? oldest : low, low + stride, 0, -1};
  spans[2] = (ms_counted_t){high - stride, high, 1, 1};
  spans[3] = (ms_counted_t){high, count, 1, 0};
  return MS_MOST_SPANS;
}

/* With a stride of 0, `kept` is not used. */
static inline void ms_apply_groups(const ms_kernel_bank_t *bank, const int16_t *x, const int32_t *mixes,
                                   const int16_t *groups, const int16_t *kernels, int32_t stride,
                                   int32_t seen, int16_t *kept, int16_t *scratch, int8_t *out) {
  const int32_t length = bank->length, margin = bank->margin;
  int16_t *signal = scratch + margin, *thirds = signal + length + margin;
  for (int32_t i = 0; i < margin; ++i) scratch[i] = signal[length + i] = 0;
  const int32_t *mix = 0;
  for (const int16_t *end = groups + bank->groups * MS_GROUP_VALUES; groups != end;
       groups += MS_GROUP_VALUES) {
    if (mixes + groups[MS_GROUP_MIX] * MS_MIX_VALUES != mix) {
      mix = mixes + groups[MS_GROUP_MIX] * MS_MIX_VALUES;
      ms_mix_channels(x, length, bank->channels, mix, signal);
    }
    const int32_t dilation = groups[MS_GROUP_DILATION], edge = groups[MS_GROUP_PADDED] ? 4 * dilation : 0;
    const int32_t count = length - 8 * dilation + 2 * edge, unit = (1 << 24) / count;
    const int16_t *first = signal - edge;
    ms_counted_t spans[MS_MOST_SPANS];
    /* The first row has no difference, so the output that reads it changes when the window moves. */
    const ms_counted_t *last = spans + ms_spans_to_count(count, edge + (mix[MS_MIX_DIFFERENCES] != 0),
                                                         count - edge, stride, seen, spans);
    for (const ms_counted_t *span = spans; span != last; ++span) {
      if (span->end > span->first)
        ms_tap_thirds(first + span->first, span->end - span->first, dilation, thirds + span->first);
    }
    for (int32_t left = groups[MS_GROUP_KERNELS]; left > 0; --left, kernels += MS_KERNEL_VALUES) {
      const int32_t chosen = kernels[MS_KERNEL_CHOSEN];
      int32_t totals[MS_KERNEL_FEATURES];
      for (int32_t i = 0; i < MS_KERNEL_FEATURES; ++i) totals[i] = stride == 0 ? 0 : kept[i];
      for (const ms_counted_t *span = spans; span != last; ++span) {
        if (span->end <= span->first) continue;
        const int16_t *taps[3];
        int32_t counts[MS_KERNEL_FEATURES];
        for (int32_t i = 0; i < 3; ++i) taps[i] = first + span->first + (chosen >> 4 * i & 15) * dilation;
        ms_count_above(taps, thirds + span->first, span->end - span->first, kernels + MS_KERNEL_THRESHOLDS,
                       counts);
        for (int32_t i = 0; i < MS_KERNEL_FEATURES; ++i) {
          totals[i] += span->now * counts[i];
          if (stride != 0) kept[i] = (int16_t)(kept[i] + span->kept * counts[i]);
        }
      }
      for (int32_t i = 0; i < MS_KERNEL_FEATURES; ++i)
        *out++ = ms_scaled_share(totals[i] * unit >> 8, kernels[MS_KERNEL_SCALINGS + i]);
      if (stride != 0) kept += MS_KERNEL_FEATURES;
    }
  }
}

#endif
