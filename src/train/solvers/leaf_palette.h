#pragma once

#include <span>

#include "ops/nn/trees.h"

namespace motesmith {

// This holds a leaf's ideal values in int8 steps, and the cost of each value's squared error.
struct LeafTarget {
  ops::TreeNode* leaf;
  std::vector<float> values, costs;

  std::vector<int8_t> rounded() const;
};

// A palette is a few rows of values that many leaves share, so that a leaf takes one byte however many
// outputs it has.
class LeafPalette {
 public:
  // Adds the ideal rows of the worst served leaves until there are `most_rows`, and gives each leaf its best
  // row.
  void serve(std::span<const LeafTarget> ideals, int most_rows);

 private:
  std::vector<std::vector<int8_t>> rows_;
};

}  // namespace motesmith
