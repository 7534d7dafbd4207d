/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#if !MS_THUMB2

#if MS_PREDICTS_BRANCHES

static inline void merge(const int32_t *a, const int32_t *b, int32_t count, int32_t *out) {
  for (const int32_t *end = out + count; out != end; ++out) {
    const int32_t takes_b = *b < *a;
    *out = takes_b ? *b : *a;
    a += 1 - takes_b;
    b += takes_b;
  }
  *out = MS_RUN_END;
}

#else

static inline void merge(const int32_t *a, const int32_t *b, int32_t count, int32_t *out) {
  int32_t from_a = *a, from_b = *b;
  for (const int32_t *end = out + count; out != end; out += 2) {
    for (int32_t i = 0; i < 2; ++i) {
      if (from_b < from_a) {
        out[i] = from_b;
        from_b = *++b;
      } else {
        out[i] = from_a;
        from_a = *++a;
      }
    }
  }
  *out = MS_RUN_END;
}

#endif

void ms_merge_runs(int32_t *runs, int32_t groups, int32_t width) {
  const int32_t pitch = width * MS_GROUP_PITCH;
  for (int32_t at = 0; groups > 0; groups -= 2 * width, at += 2 * pitch) {
    /* A run that is alone merges with its own end. */
    int32_t *a = runs + at, *b = a + (groups > width ? pitch : groups * MS_GROUP_KEYS);
    merge(a, b, (groups < 2 * width ? groups : 2 * width) * MS_GROUP_KEYS, a - pitch);
  }
}

#endif
