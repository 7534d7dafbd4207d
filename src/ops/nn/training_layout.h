#pragma once

#include "ops/nn/sliding_window.h"
#include "simd/gemm.h"
#include "simd/stencils.h"

// These layouts say how the trainer's kernels step through a convolution or a pool.
namespace motesmith::ops {

// Swaps a signal's axes. Its taps are adjacent in memory, so as columns they form one long run.
ms_conv_t with_long_runs(ms_conv_t conv);

inline int input_floats(const ms_conv_t& conv) { return conv.rows.in * conv.columns.in * conv.ins; }
inline int output_floats(const ms_conv_t& conv) { return pixels_of(conv) * conv.outs; }

// This maps the input to the result, with a term for each tap. `tap_weights` is the number of weights in a
// tap.
struct ForwardLayout {
  PaddedImage padded_image;
  MatrixLayout layout;
};
ForwardLayout forward_layout(const ms_conv_t& conv, int tap_weights);

// This maps the result's gradient to the input's. With a stride, each phase of the input meets only some of
// the taps.
struct BackwardLayout {
  struct Phase {
    int first;  // The phase starts at this float of the input.
    MatrixLayout layout;
  };
  PaddedImage padded_image;
  std::vector<Phase> phases;
};
BackwardLayout backward_layout(const ms_conv_t& conv, int tap_weights);

// Describes the matrix product that has a row for each pixel of the layout, and `depth` steps for each tap.
Gemm::Description product_of(const PaddedImage& image, const MatrixLayout& layout, int depth,
                             int result_floats);

// Stencils work on several rows at once, so the longer axis should be the rows.
MatrixLayout along_longer_axis(MatrixLayout layout);

// Returns the quicker form of a depthwise convolution, if it has one.
std::optional<simd::Stencil3x3> stencil_3x3_of(const ms_conv_t& conv);

// Gradient nodes hold the geometry of their layer.
Attribute attribute_of(const ms_conv_t& conv);
ms_conv_t stored_geometry(const Node& node);

// Returns the gradients of a convolution, a depthwise convolution or a dense layer.
Values layer_gradient(const Value& y, const Value& dy);

}  // namespace motesmith::ops
