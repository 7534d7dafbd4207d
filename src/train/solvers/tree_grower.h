#pragma once

#include "base/random.h"
#include "ops/nn/trees.h"
#include "train/solvers/forest.h"

namespace motesmith {

// Chooses the splits of one tree after another. A row brings a vector and a weight, and splits raise the sum
// over leaves of |sum of vectors|^2 / (sum of weights + ridge). With weighted targets that lowers Gini's
// impurity or the squared error, and with gradients and curvatures it is Newton's gain.
class TreeGrower {
 public:
  // A larger node's split is chosen on about this many of its rows.
  static constexpr int kSampledRows = 2048;

  TreeGrower(const TreeData& data, const TreeOptions& options, float ridge);

  // Includes a row in the next tree, as if it were there `copies` times.
  void include(int row, const float* vector, float weight, float copies);
  // Grows a tree, best split first. Its leaves have no values yet.
  ops::Tree grow(Random& random, const std::stop_token& cancel);

 private:
  // Sums are lane by lane, so they are the same on every processor.
  using Lanes = float __attribute__((vector_size(16)));

  struct Split {
    float gain = 0;
    int feature = 0, threshold = 0;
  };
  struct Candidate {
    Split split;
    int node, first, count;  // The node's rows are a run of `members_`.
  };

  Split best_split(std::span<const int> rows, Random& random);
  template <int fixed_blocks>
  void try_feature(int feature, Split& best);
  const uint8_t* column(int feature) const { return &columns_[static_cast<size_t>(feature) * rows_]; }

  int rows_, outputs_, leaves_, tried_features_;
  int blocks_;  // A row's weight and then its vector take this many blocks of lanes.
  float ridge_;
  std::vector<uint8_t> columns_;  // These are the int8 features plus 128, stored feature by feature.
  std::vector<int> features_, members_, sample_;
  std::vector<Lanes> entries_, sample_entries_, total_, left_;
  std::vector<Lanes> histogram_;  // This is all zeros between uses.
};

}  // namespace motesmith
