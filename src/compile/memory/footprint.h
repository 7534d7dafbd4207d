#pragma once

#include "graph/graph.h"

// Quick estimates of a graph's memory, step by step. They leave out the gaps that a plan may have.
namespace motesmith {

int workspace_of(const Graph& graph);

// With the least scratch memory in every layer.
Graph with_least_scratch(const Graph& graph);

// What a node needs beyond its inputs, with them kept for later or not.
int added_bytes(const Value& node, bool keeps_inputs);

// The inputs and the steps that write memory, in the graph's order. A view belongs to the value that it is
// of.
class Steps {
 public:
  explicit Steps(const Graph& graph);

  // Which steps have run, and the memory that their results and the inputs still hold.
  struct Progress {
    std::vector<bool> done;
    int held_bytes = 0;
  };

  const Progress& start() const { return start_; }
  int count() const { return static_cast<int>(steps_.size()); }
  const Value& node(int step) const { return steps_[step].node; }
  bool is_ready(const Progress& progress, int step) const;
  // Whether the step's first input is needed afterwards.
  bool keeps_input(const Progress& progress, int step) const;
  int held_after(const Progress& progress, int step) const;
  Progress after(Progress progress, int step) const;

 private:
  struct Entry {
    Value node;
    std::vector<int> reads, readers;
    bool is_output = false;
  };

  bool outlives(const Progress& progress, int value, int step) const;

  std::vector<Entry> steps_;
  Progress start_;
};

}  // namespace motesmith
