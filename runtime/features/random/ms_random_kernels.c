/* SPDX-License-Identifier: 0BSD */
#include "ms_random_kernels.h"

#include "ms_int8.h"

/* The share is in 65536ths. With a gain of 1, half of that range is 32 levels. */
static inline int8_t scaled_share(int32_t share, int32_t scaling) {
  return ms_saturate(((share - (scaling & 0xFF00) - 128) * (scaling & 0xFF)) >> 10);
}

void ms_random_kernels(const ms_kernel_bank_t *bank, const int16_t *x, const int32_t *mixes,
                       const int16_t *groups, const int16_t *kernels, int16_t *scratch, int8_t *out) {
  const int32_t length = bank->length, margin = bank->margin;
  int16_t *signal = scratch + margin, *thirds = signal + length + margin;
  for (int32_t i = 0; i < margin; ++i) scratch[i] = signal[length + i] = 0;
  int32_t mixed = -1;
  for (const int16_t *end = groups + bank->groups * MS_GROUP_VALUES; groups != end;
       groups += MS_GROUP_VALUES) {
    if (groups[MS_GROUP_MIX] != mixed) {
      mixed = groups[MS_GROUP_MIX];
      ms_mix_channels(x, length, bank->channels, mixes + mixed * MS_MIX_VALUES, signal);
    }
    const int32_t dilation = groups[MS_GROUP_DILATION], reach = 4 * dilation;
    const int32_t count = groups[MS_GROUP_PADDED] ? length : length - 2 * reach, unit = (1 << 24) / count;
    const int16_t *first = groups[MS_GROUP_PADDED] ? signal - reach : signal;
    ms_tap_thirds(first, count, dilation, thirds);
    for (int32_t left = groups[MS_GROUP_KERNELS]; left > 0; --left, kernels += MS_KERNEL_VALUES) {
      const int32_t chosen = kernels[MS_KERNEL_CHOSEN];
      const int16_t *taps[3];
      int32_t counts[MS_KERNEL_FEATURES];
      for (int32_t i = 0; i < 3; ++i) taps[i] = first + (chosen >> 4 * i & 15) * dilation;
      ms_count_above(taps, thirds, count, kernels + MS_KERNEL_THRESHOLDS, counts);
      for (int32_t i = 0; i < MS_KERNEL_FEATURES; ++i)
        *out++ = scaled_share(counts[i] * unit >> 8, kernels[MS_KERNEL_SCALINGS + i]);
    }
  }
}
