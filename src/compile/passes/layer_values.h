#pragma once

#include <algorithm>

#include "graph/op.h"
#include "ops/ops.h"
#include "ops/registry.h"

// For passes that change a layer's constants, whatever their element type.
namespace motesmith {

inline bool is_constant_layer(const Value& node) {
  return node->op->traits.has_weights && node->inputs[1]->data && node->inputs[2]->data;
}

using Numbers = std::vector<double>;

Numbers numbers_of(const Value& constant);
// 32-bit integers wrap, and floats stop at the largest.
Value constant_of(const Numbers& numbers, const TensorType& type);

}  // namespace motesmith
