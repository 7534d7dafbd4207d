#pragma once

#include "ops/nn/training_layout.h"
#include "ops/nn/weighted_layer.h"

// What convolution's files share. A dense layer is a convolution of one tap.
namespace motesmith::ops {

// The taps of a row that one term of a matrix product can cover.
inline int adjoining_taps(const ms_conv_t& conv) {
  return conv.columns.dilation == 1 ? conv.columns.taps : 1;
}

void lower_conv_int8(const Node& node, Lowering& to);

}  // namespace motesmith::ops
