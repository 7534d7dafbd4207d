/* The peers' features for a six-axis IMU: 15 for each axis and each sensor's magnitude, then the correlations
 * of each sensor's axes. The host trains on this same code. rival_firmware.py writes window.h. */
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

/* The logarithms of the power in five octaves, from the middle of the window. */
static float* add_bands(const float* x, float mean, float* out) {
  static const int edges[] = {1, 3, 7, 14, 28, FFT_SAMPLES / 2};
  const EmlFFT table = {FFT_SAMPLES / 2, (float*)fft_sines, (float*)fft_cosines};
  float real[FFT_SAMPLES], imaginary[FFT_SAMPLES] = {0};
  for (int i = 0; i < FFT_SAMPLES; ++i) real[i] = x[i + (SAMPLES - FFT_SAMPLES) / 2] - mean;
  eml_fft_forward(table, real, imaginary, FFT_SAMPLES);
  for (int band = 0; band < 5; ++band) {
    float power = TINY;
    for (int i = edges[band]; i < edges[band + 1]; ++i)
      power += real[i] * real[i] + imaginary[i] * imaginary[i];
    *out++ = logf(power);
  }
  return out;
}

/* Starts with the mean and the deviation, and reorders `x`. */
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
  out = add_bands(x, mean, out);
  *out++ = select_rank(x, 0, SAMPLES - 1, SAMPLES / 2);
  const float lower_quartile = select_rank(x, 0, SAMPLES / 2, SAMPLES / 4);
  *out++ = select_rank(x, SAMPLES / 2, SAMPLES - 1, 3 * SAMPLES / 4) - lower_quartile;
  return out;
}

void extract_features(const float* window, float* out) {
  for (const float* axes = window; axes < window + CHANNELS; axes += 3) {
    float x[SAMPLES];
    const float* moments[3];
    for (int axis = 0; axis < 3; ++axis) {
      for (int i = 0; i < SAMPLES; ++i) x[i] = axes[i * CHANNELS + axis];
      moments[axis] = out;
      out = add_signal(x, out);
    }
    for (int i = 0; i < SAMPLES; ++i) {
      const float* v = axes + i * CHANNELS;
      x[i] = sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    }
    out = add_signal(x, out);
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      float sum = 0;
      for (int i = 0; i < SAMPLES; ++i) {
        sum += (axes[i * CHANNELS + a] - moments[a][0]) * (axes[i * CHANNELS + b] - moments[b][0]);
      }
      *out++ = sum / (SAMPLES * moments[a][1] * moments[b][1]);
    }
  }
}
