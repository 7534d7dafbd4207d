#pragma once

#include <span>

#include "ops/nn/trees.h"

namespace motesmith {

// What a leaf would hold, in levels, and the cost of each level's squared error.
struct LeafTarget {
  ops::TreeNode* leaf;
  std::vector<float> values, costs;

  std::vector<int8_t> rounded() const;
};

// A few rows of values that many leaves share, so that a leaf takes one byte however many outputs it has.
class LeafPalette {
 public:
  // Adds the rows of the worst served wishes until there are `most_rows`, and gives each leaf its best row.
  void serve(std::span<const LeafTarget> ideals, int most_rows);

 private:
  std::vector<std::vector<int8_t>> rows_;
};

}  // namespace motesmith
