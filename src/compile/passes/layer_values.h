#pragma once

#include <algorithm>

#include "graph/op.h"
#include "ops/ops.h"
#include "ops/registry.h"

// These helpers let passes change a layer's constants, whatever their element type.
namespace motesmith {

inline bool is_constant_layer(const Value& node) {
  return node->op->traits.has_weights && node->inputs[1]->data && node->inputs[2]->data;
}

using Numbers = std::vector<double>;

Numbers numbers_of(const Value& constant);
// Stores numbers in a constant of this type. Integers wrap around, and floats saturate.
Value constant_of(const Numbers& numbers, const TensorType& type);

}  // namespace motesmith
