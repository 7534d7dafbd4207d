#pragma once

#include "ops/nn/training_layout.h"
#include "ops/nn/weighted_layer.h"

// The files of the convolution share these. A dense layer is a convolution with one tap.
namespace motesmith::ops {

void lower_conv_int8(const Node& node, Lowering& to);

}  // namespace motesmith::ops
