/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

#define BINS 16
#define LOG_BINS 2.7725887f

void ms_entropy(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    float least = x[0], most = x[0];
    for (int32_t t = 1; t < length; ++t) {
      least = x[t * channels] < least ? x[t * channels] : least;
      most = x[t * channels] > most ? x[t * channels] : most;
    }
    const float bins_per_unit = ms_ratio(1.0f, (most - least) / BINS);
    uint16_t counts[BINS] = {0};
    for (int32_t t = 0; t < length; ++t) {
      const int32_t bin = (int32_t)((x[t * channels] - least) * bins_per_unit);
      ++counts[bin < BINS ? bin : BINS - 1];
    }
    float sum = 0.0f;
    for (int32_t bin = 0; bin < BINS; ++bin) {
      const float share = (float)counts[bin] / (float)length;
      if (counts[bin] != 0) sum -= share * ms_log(share);
    }
    out[c] = sum / LOG_BINS;
  }
}
