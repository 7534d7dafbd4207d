/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_magnitude(const float *x, int32_t length, int32_t channels, const int32_t *axes, int32_t sensors,
                  float *out) {
  for (int32_t t = 0; t < length; ++t, x += channels) {
    for (const int32_t *axis = axes; axis < axes + 3 * sensors; axis += 3) {
      *out++ = ms_sqrt(x[axis[0]] * x[axis[0]] + x[axis[1]] * x[axis[1]] + x[axis[2]] * x[axis[2]]);
    }
  }
}
