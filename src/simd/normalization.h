#pragma once

#include <cstdint>

// These kernels normalise the columns of a matrix of `rows` by `columns`. Each pair of statistics is stored
// as two rows.
namespace motesmith::simd {

struct Normalization {
  int rows, columns;
  const float *x, *moments, *gain, *offset;
  float epsilon;
  bool relu;
};

// Computes (x - mean) * gain, clamped to +-limit.
void standardize(const float* x, int rows, int columns, const float* mean, const float* gain, float limit,
                 float* out);

// Scales x about each column's mean, and adds uniform noise within that column's bound.
void scale_and_add_noise(float* x, int rows, int columns, const float* mean, float gain, const float* bound,
                         uint32_t seed);

// Writes a row of means and a row of variances.
void moments(const float* x, int rows, int columns, float* out);
void normalize(const Normalization& of, float* out);
// Writes the means of dy, and of dy times the standardised x, with dy as zero where the ReLU was inactive.
void normalize_gradient_means(const Normalization& of, const float* dy, float* out);
void normalize_gradient(const Normalization& of, const float* dy, const float* gradient_means, float* out);

}  // namespace motesmith::simd
