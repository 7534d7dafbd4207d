#pragma once

#include "graph/graph.h"

namespace motesmith::ops {

// A tree node is a leaf if it has `values`, and otherwise a split. Children come after their parent, and the
// root is first.
struct TreeNode {
  int feature = 0;
  int threshold = 0;  // A quantised feature above this value goes right.
  int left = 0, right = 0;
  std::vector<int8_t> values;  // A leaf has one value for each output.
};
using Tree = std::vector<TreeNode>;

// Up to this many different leaves can be stored once each, and named by a byte.
inline constexpr int kSharedLeaves = 256;

// Returns the most leaves that one tree over this many features may have.
int most_leaves(int features);

// Computes scale * (base + the leaves that x reaches), for int8 [features]. ms_trees.h has the stored form: a
// split takes 3 bytes, or 4 if features times leaves pass about 65,536.
Value trees(const Value& x, const std::vector<Tree>& forest, const std::vector<int32_t>& base, float scale);

}  // namespace motesmith::ops
