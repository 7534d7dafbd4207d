#pragma once

#include "ops/nn/training_layout.h"
#include "ops/nn/weighted_layer.h"

// The files of the convolution share these. A dense layer is a convolution with one tap.
namespace motesmith::ops {

// Returns how many taps of a row are adjacent in memory, so that one term of a matrix product covers them.
inline int adjoining_taps(const ms_conv_t& conv) {
  return conv.columns.dilation == 1 ? conv.columns.taps : 1;
}

void lower_conv_int8(const Node& node, Lowering& to);

}  // namespace motesmith::ops
