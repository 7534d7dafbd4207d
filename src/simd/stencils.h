#pragma once

#include "simd/layout.h"

// In these kernels, each column of c reads only the same column of a, as in depthwise layers and pools.
namespace motesmith::simd {

// Sets c to the bias, if there is one, plus the sum over terms of a * b.
void filter(const MatrixLayout& layout, const float* a, const float* b, const float* bias, bool relu,
            float* c);
// Adds to each term's b the sum over lines and rows of a * c.
void correlate(const MatrixLayout& layout, const float* a, const float* c, float* b);

// This is a depthwise convolution of three taps by three, with strides of 1. It is by far the most usual one,
// and its weights stay in registers.
struct Stencil3x3 {
  struct Axis {
    int in, out, pad;  // There are at most two zeros at each end.
  };
  Axis down, across;
  int channels;
  bool flips = false;  // If set, the taps are taken in reverse order.

  // Returns the stencil that maps the result's gradient to the input's.
  Stencil3x3 backward() const {
    return {{down.out, down.in, 2 - down.pad}, {across.out, across.in, 2 - across.pad}, channels, true};
  }
};
void filter_3x3(const Stencil3x3& of, const float* x, const float* weights, const float* bias, bool relu,
                float* y);
// Adds the gradient of the weights to `total`.
void correlate_3x3(const Stencil3x3& of, const float* x, const float* dy, float* total);

// Sets c to the largest of the terms of a.
void largest(const MatrixLayout& layout, const float* a, float* c);
// `out` is laid out as a. It gets c at the first largest term, and zero at the others.
void route(const MatrixLayout& layout, const float* a, const float* c, float* out);

}  // namespace motesmith::simd
