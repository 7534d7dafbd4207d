#pragma once

#include "ops/ops.h"

namespace motesmith {

// This is a binary decision diagram. Its first variables are a model's outputs, and the others are Booleans
// that the window gives.
struct Diagram {
  static constexpr int kRefuses = 0, kAccepts = 1, kMostNodes = 30'000;
  struct Branch {
    int variable = 0, low = 0, high = 0;
  };

  std::vector<Branch> nodes{{}, {}};  // Each node follows its children, so the root is last.
  int outputs = 0;
  bool is_exclusive = false;  // If set, the outputs are classes, and exactly one may be true.

  int root() const { return static_cast<int>(nodes.size()) - 1; }
};

namespace ops {

// ms_rules.h describes these two ops.
Value path(const Value& edges, const Value& ends, std::vector<int> joins);
Value decode(const Diagram& diagram, const Value& logits, const Value& plain, const Value& givens);

}  // namespace ops
}  // namespace motesmith
