#pragma once

#include <vector>

#include "simd/gemm.h"

namespace motesmith {

// Winograd's convolution, along the lines of an image, with strides of 1. A tile of eight inputs and the taps
// of a filter become polynomials, which are multiplied at eight points. That gives four outputs of five taps,
// or six of three, for eight products each. Rounding errors are about ten times a plain convolution's.
class Winograd {
 public:
  static constexpr int kPoints = 8;

  // Output i reads input `i + origin + tap * spacing` for each tap, and zero where there is none.
  struct Axis {
    int in, out, taps, origin, spacing;
  };
  struct Geometry {
    Axis down, across;
    int ins, outs;

    // Returns the convolution that maps the result's gradient to the input's, with transposed weights.
    Geometry backward() const;
    // True if Winograd's method is clearly quicker than the plain one.
    bool is_worthwhile() const;
    // This matrix takes weights of [taps down][taps across][...] to the form that the kernels need.
    std::vector<float> weight_transform() const;
  };

  explicit Winograd(const Geometry& geometry);

  // The bias may be null.
  void convolve(const float* x, const float* transformed_weights, const float* bias, bool relu, int examples,
                float* y) const;
  // Adds the gradient of the transformed weights to `total`.
  void add_weight_gradient(const float* x, const float* dy, int examples, float* total) const;

  // The tiles of one array. Each has `values` pixels, and each point has a plane with a pixel for every tile.
  struct Tiling {
    int rows, columns, channels;
    int first_line, lines;    // Lines outside the array are zero.
    std::vector<int> starts;  // These are the first columns of a line's tiles.
    int spacing, values;
    int pitch;  // A pixel of a plane takes this many floats.

    int floats() const { return rows * columns * channels; }
    int plane_floats() const { return lines * static_cast<int>(starts.size()) * pitch; }
  };

 private:
  template <class Body>
  void for_groups(const float* x, int examples, Body body) const;

  Tiling inputs_, outputs_;
  int point_weights_;
  Gemm forward_, weight_gradient_;
};

}  // namespace motesmith
