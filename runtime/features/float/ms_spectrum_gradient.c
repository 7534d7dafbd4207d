/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_spectrum_gradient(const float *x, int32_t length, int32_t channels, const float *taper,
                          const float *cosines, int32_t size, const float *dy, float *scratch, float *out) {
  const int32_t half = size / 2, last = size - 1;
  float *tapered = scratch, *gradients = tapered + length, *wave = gradients + length;
  const float *sines = wave + 3 * size / 4;
  for (int32_t k = 0; k < 2 * size; ++k) wave[k] = cosines[(k & last) <= half ? k & last : size - (k & last)];
  for (int32_t c = 0; c < channels; ++c, ++x, ++dy, ++out) {
    const float mean = ms_channel_mean(x, length, channels);
    for (int32_t t = 0; t < length; ++t) {
      tapered[t] = (x[t * channels] - mean) * taper[t];
      gradients[t] = 0.0f;
    }
    for (int32_t k = 0; k <= half; ++k) {
      const float gain = (k == 0 || k == half ? 2.0f : 4.0f) * dy[k * channels];
      float re = 0.0f, im = 0.0f;
      for (int32_t t = 0, at = 0; t < length; ++t, at = (at + k) & last) {
        re += tapered[t] * wave[at];
        im += tapered[t] * sines[at];
      }
      re *= gain;
      im *= gain;
      for (int32_t t = 0, at = 0; t < length; ++t, at = (at + k) & last) {
        gradients[t] += re * wave[at] + im * sines[at];
      }
    }
    for (int32_t t = 0; t < length; ++t) gradients[t] *= taper[t];
    const float shared = ms_channel_mean(gradients, length, 1);
    for (int32_t t = 0; t < length; ++t) out[t * channels] = gradients[t] - shared;
  }
}
