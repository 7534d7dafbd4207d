#pragma once

#include "simd/layout.h"

// In these kernels, each column of c reads only the same column of a, as in depthwise layers and pools.
namespace motesmith::simd {

// Sets c to the bias, if there is one, plus the sum over terms of a * b.
void filter(const MatrixLayout& layout, const float* a, const float* b, const float* bias, bool relu,
            float* c);
// Adds to each term's b the sum over lines and rows of a * c.
void correlate(const MatrixLayout& layout, const float* a, const float* c, float* b);
// Sets c to the largest of the terms of a.
void largest(const MatrixLayout& layout, const float* a, float* c);
// `out` is laid out as a. It gets c at the first largest term, and zero at the others.
void route(const MatrixLayout& layout, const float* a, const float* c, float* out);

}  // namespace motesmith::simd
