#pragma once

#include <span>
#include <stdexcept>

#include "graph/graph.h"

namespace motesmith {

// This holds a network's input and its target for every window.
struct LabelledRows {
  int width = 0;  // A row has this many floats.
  // The first variant is of the windows as recorded, and the others are augmented.
  std::vector<const float*> variants;
  int target_width = 0;
  const float* targets = nullptr;
  int context_width = 0;  // Rules read this many floats of each window, as well as the outputs.
  const float* contexts = nullptr;
  // A variant that is null is not stored, and this writes each of its rows when it is needed. It must be
  // thread-safe.
  std::function<void(int index, size_t variant, float* out)> compute;
  // If augmentation changes the targets, each variant has its own, and they start this many rows apart.
  size_t variant_target_rows = 0;

  // This works only if the variant is stored.
  const float* row(int index, size_t variant = 0) const {
    return variants[variant] + static_cast<size_t>(index) * width;
  }
  void copy_row(int index, size_t variant, float* out) const;
  const float* context(int index) const { return contexts + static_cast<size_t>(index) * context_width; }
  const float* target(int index, size_t variant = 0) const {
    return targets + (variant * variant_target_rows + index) * target_width;
  }
};

// Gives rows an address, whether they are stored or computed. The address is valid until `clear`.
class RowBuffer {
 public:
  const float* row(const LabelledRows& data, int index, size_t variant = 0);
  void clear() { used_ = 0; }

 private:
  std::vector<std::vector<float>> rows_;
  size_t used_ = 0;
};

struct Diverged : std::runtime_error {
  Diverged() : std::runtime_error("training diverged") {}
};

// Returns at most `most` of the items, evenly spaced.
template <class Items>
auto even_sample(const Items& items, size_t most) {
  std::vector<typename Items::value_type> sample(std::min(items.size(), most));
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = items[i * items.size() / sample.size()];
  return sample;
}

// Computes a float graph's output for each of `rows`, with the trainer's kernels.
std::vector<float> run_rows(const Graph& graph, const LabelledRows& data, std::span<const int> rows,
                            size_t variant = 0);

// Returns a row of class weights for each of `labels`, as the target of the cross-entropy. With `balances`,
// every class has the same total weight over `rows`, however rare it is.
std::vector<float> class_targets(std::span<const int> labels, std::span<const int> rows, int classes,
                                 float smoothing, bool balances);

}  // namespace motesmith
