#pragma once

#include "ops/ops.h"

namespace motesmith {

// A binary decision diagram. Its first variables are a model's outputs, and the others truths that are given.
struct Diagram {
  static constexpr int kRefuses = 0, kAccepts = 1, kMostNodes = 30'000;
  struct Branch {
    int variable = 0, low = 0, high = 0;
  };

  std::vector<Branch> nodes{{}, {}};  // each after its children, so the root is the last
  int outputs = 0;
  bool is_exclusive = false;  // the outputs are classes, and it accepts only one at a time

  int root() const { return static_cast<int>(nodes.size()) - 1; }
};

namespace ops {

// ms_rules.h defines both.
Value path(const Value& edges, const Value& ends, std::vector<int> joins);
Value decode(const Diagram& diagram, const Value& logits, const Value& plain, const Value& givens);

}  // namespace ops
}  // namespace motesmith
