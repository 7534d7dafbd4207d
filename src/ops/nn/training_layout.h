#pragma once

#include "ops/nn/sliding_window.h"
#include "simd/gemm.h"

// How the trainer's kernels run over a window's geometry.
namespace motesmith::ops {

// An image with zeros around it, in a step's scratch memory. Without any, it is read where it lies.
struct PaddedImage {
  int rows, columns, channels;
  int top, left, height, width;

  int floats() const { return height == rows && width == columns ? 0 : height * width * channels; }
  const float* holding(const float* image, float* scratch) const;
};

// A signal's taps are neighbours in memory, so as columns they make one long run.
ms_conv_t with_long_runs(ms_conv_t conv);

// Rows of different examples can then go through one matrix product.
inline bool is_pointwise(const ms_conv_t& conv) {
  return taps_of(conv) == 1 && conv.rows.stride == 1 && conv.columns.stride == 1 &&
         conv.rows.in == conv.rows.out && conv.columns.in == conv.columns.out;
}

inline int input_floats(const ms_conv_t& conv) { return conv.rows.in * conv.columns.in * conv.ins; }
inline int output_floats(const ms_conv_t& conv) { return pixels_of(conv) * conv.outs; }

// From the input to the result, with a term for each tap. `tap_weights` is how many weights a tap has.
struct ForwardLayout {
  PaddedImage padded_image;
  MatrixLayout layout;
};
ForwardLayout forward_layout(const ms_conv_t& conv, int tap_weights);

// From the result's gradient to the input's. Each phase of the strides meets only some of the taps.
struct BackwardLayout {
  struct Phase {
    int first;  // of the input's floats
    MatrixLayout layout;
  };
  PaddedImage padded_image;
  std::vector<Phase> phases;
};
BackwardLayout backward_layout(const ms_conv_t& conv, int tap_weights);

// Kernels work on several rows at once, so the longer axis should be the rows.
MatrixLayout along_longer_axis(MatrixLayout layout);

// Gradient nodes hold the geometry of their layer.
Attribute attribute_of(const ms_conv_t& conv);
ms_conv_t stored_geometry(const Node& node);

// Of a convolution, a depthwise one or a dense layer.
Values layer_gradient(const Value& y, const Value& dy);

}  // namespace motesmith::ops
