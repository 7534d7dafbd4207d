/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#if !MS_THUMB2

static inline void order(int32_t *low, int32_t *high) {
  const int32_t a = *low, b = *high;
  *low = a < b ? a : b;
  *high = a < b ? b : a;
}

#define ORDER(a, b) order(&(a), &(b));

void ms_sort_groups(const float *x, int32_t step, int32_t groups, int32_t *out) {
  for (int32_t at = 0; groups > 0; --groups, at += MS_GROUP_KEYS * step, out += MS_GROUP_PITCH) {
    const float *from = x + at;
    int32_t a = ms_key_of(from[0]), b = ms_key_of(from[step]), c = ms_key_of(from[2 * step]),
            d = ms_key_of(from[3 * step]), e = ms_key_of(from[4 * step]), f = ms_key_of(from[5 * step]),
            g = ms_key_of(from[6 * step]), h = ms_key_of(from[7 * step]);
    MS_NETWORK(ORDER, a, b, c, d, e, f, g, h)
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
}

#endif
