/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#if !MS_THUMB2

void ms_sort_groups(const float *x, int32_t step, int32_t groups, int32_t *out) {
  for (int32_t at = 0; groups > 0; --groups, at += MS_GROUP_KEYS * step, out += MS_GROUP_PITCH) {
    const float *from = x + at;
    ms_write_group(ms_key_of(from[0]), ms_key_of(from[step]), ms_key_of(from[2 * step]),
                   ms_key_of(from[3 * step]), ms_key_of(from[4 * step]), ms_key_of(from[5 * step]),
                   ms_key_of(from[6 * step]), ms_key_of(from[7 * step]), out);
  }
}

#endif
