/* SPDX-License-Identifier: 0BSD */
#include "ms_scaling.h"

void ms_to_counts(const float *x, int32_t length, int32_t channels, const float *centres, const float *gains,
                  int16_t *out) {
  for (int32_t t = 0; t < length; ++t) {
    for (int32_t c = 0; c < channels; ++c) {
      const float count = (*x++ - centres[c]) * gains[c];
      *out++ = (int16_t)(count < 32767.0f ? (count > -32767.0f ? count : -32767.0f) : 32767.0f);
    }
  }
}
