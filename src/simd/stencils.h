#pragma once

#include "simd/gemm.h"

// Steps in which each column of c reads only the same column of a: depthwise layers and pools.
namespace motesmith::simd {

// c = the bias, if there is one, + the sum over terms of a * b.
void filter(const MatrixLayout& layout, const float* a, const float* b, const float* bias, bool relu,
            float* c);
// Each term's b += the sum over lines and rows of a * c.
void correlate(const MatrixLayout& layout, const float* a, const float* c, float* b);
// c = the largest of the terms of a.
void largest(const MatrixLayout& layout, const float* a, float* c);
// `out` is laid out as a. It gets c at the first largest term, and zero at the others.
void route(const MatrixLayout& layout, const float* a, const float* c, float* out);

}  // namespace motesmith::simd
