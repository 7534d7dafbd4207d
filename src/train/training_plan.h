#pragma once

#include <deque>
#include <map>

#include "graph/op.h"

namespace motesmith {

// A plan runs a float graph as fixed steps over preallocated buffers, for several examples at a time.
//
// Nodes that depend on no input, such as transposed weights, are shared: `refresh` computes them once for all
// examples. A node with no Forward of its own runs through the device's kernels, an example at a time.
class Plan {
 public:
  struct Bindings {
    std::map<Value, const float*> parameters;  // These are read from here, and not from the node's own data.
    std::vector<float*> totals;                // `run` adds the first outputs, summed over examples, to these
  };

  Plan(const Graph& graph, int most_examples, const Bindings& bindings = {{}, {}});
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  // One `run` takes at most this many examples, so that the buffers stay in cache.
  int examples() const { return examples_; }
  float* input(size_t index) const { return inputs_[index]; }
  // The index counts from the first output that has no total.
  const float* output(size_t index) const { return outputs_.at(index); }

  // Call this after the parameters change.
  void refresh();
  void run(int examples, uint64_t noise = 0, bool allows_bfloat16 = false);

 private:
  struct Task {
    std::function<void(const Batch&)> run;
    std::vector<const float*> in;
    float *out, *scratch;
  };
  class Builder;

  int examples_ = 1;
  std::deque<std::vector<float>> memory_;
  std::vector<Task> shared_, each_;
  std::vector<float*> inputs_;
  std::vector<const float*> outputs_;
};

}  // namespace motesmith
