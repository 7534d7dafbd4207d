/* SPDX-License-Identifier: 0BSD */
#include "ms_log_series.h"

#include "ms_float.h"

void ms_compress(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = ms_log_series(x[i] + 1e-12f);
}
