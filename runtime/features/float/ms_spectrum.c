/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"
#include "ms_front_ends.h"

void ms_spectrum(const float *x, int32_t length, int32_t channels, const float *taper, const float *cosines,
                 int32_t size, float *scratch, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x, ++out) {
    const float mean = ms_channel_mean(x, length, channels);
    for (int32_t t = 0; t < size; ++t) scratch[t] = t < length ? (x[t * channels] - mean) * taper[t] : 0.0f;
    ms_fft_power(scratch, size, cosines, out, channels);
    /* Every bin but the first and the last also stands for a negative frequency, so those two are halved. */
    out[0] *= 0.5f;
    out[size / 2 * channels] *= 0.5f;
  }
}
