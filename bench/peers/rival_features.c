/* The peers' features: each channel's statistics, band powers and the means of its frames. The host trains on
 * this same code. rival_firmware.py writes window.h. */
#include <eml_fft.h>

#include "window.h"

#define TINY 1e-12f

/* Hoare's selection. It leaves the lesser values before `rank` and the greater after it. */
static float select_rank(float* x, int low, int high, int rank) {
  while (low < high) {
    const float pivot = x[rank];
    int left = low, right = high;
    while (left <= right) {
      while (x[left] < pivot) ++left;
      while (x[right] > pivot) --right;
      if (left > right) break;
      const float held = x[left];
      x[left++] = x[right];
      x[right--] = held;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return x[rank];
}

/* The logarithms of the power in bands of equal width, from the middle of the window. */
static float* add_bands(const float* x, float mean, float* out) {
  enum { kBandBins = FFT_SAMPLES / 2 / BANDS };
  const EmlFFT table = {FFT_SAMPLES / 2, (float*)fft_sines, (float*)fft_cosines};
  float real[FFT_SAMPLES], imaginary[FFT_SAMPLES] = {0};
  for (int i = 0; i < FFT_SAMPLES; ++i) real[i] = x[i + (SAMPLES - FFT_SAMPLES) / 2] - mean;
  eml_fft_forward(table, real, imaginary, FFT_SAMPLES);
  for (int band = 0; band < BANDS; ++band) {
    float power = TINY;
    for (int i = band * kBandBins; i < (band + 1) * kBandBins; ++i)
      power += real[i] * real[i] + imaginary[i] * imaginary[i];
    *out++ = logf(power);
  }
  return out;
}

static float* add_frames(const float* x, float* out) {
  for (int frame = 0; frame < FRAMES; ++frame) {
    const int first = frame * SAMPLES / FRAMES, end = (frame + 1) * SAMPLES / FRAMES;
    float sum = 0;
    for (int i = first; i < end; ++i) sum += x[i];
    *out++ = sum / (float)(end - first);
  }
  return out;
}

/* Reorders `x`. */
static float* add_signal(float* x, float* out) {
  float sum = 0, least = x[0], most = x[0];
  for (int i = 0; i < SAMPLES; ++i) {
    sum += x[i];
    if (x[i] < least) least = x[i];
    if (x[i] > most) most = x[i];
  }
  const float mean = sum / SAMPLES;
  float second = TINY, third = 0, fourth = 0, change = 0, before = x[0] - mean;
  int crossings = 0;
  for (int i = 0; i < SAMPLES; ++i) {
    const float offset = x[i] - mean, square = offset * offset;
    second += square;
    third += square * offset;
    fourth += square * square;
    change += fabsf(offset - before);
    crossings += offset * before < 0;
    before = offset;
  }
  const float deviation = sqrtf(second / SAMPLES);
  *out++ = mean;
  *out++ = deviation;
  *out++ = least;
  *out++ = most;
  *out++ = change / SAMPLES;
  *out++ = (float)crossings;
  *out++ = third / (second * deviation);
  *out++ = fourth * SAMPLES / (second * second);
  out = add_frames(x, add_bands(x, mean, out));
  *out++ = select_rank(x, 0, SAMPLES - 1, SAMPLES / 2);
  const float lower_quartile = select_rank(x, 0, SAMPLES / 2, SAMPLES / 4);
  *out++ = select_rank(x, SAMPLES / 2, SAMPLES - 1, 3 * SAMPLES / 4) - lower_quartile;
  return out;
}

void extract_features(const float* window, float* out) {
  for (int channel = 0; channel < CHANNELS; ++channel) {
    float x[SAMPLES];
    for (int i = 0; i < SAMPLES; ++i) x[i] = window[i * CHANNELS + channel];
    out = add_signal(x, out);
  }
}
