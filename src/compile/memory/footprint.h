#pragma once

#include "graph/graph.h"

// These estimate a graph's memory quickly, step by step. Step-wise figures leave out the gaps that a plan may
// have.
namespace motesmith {

int workspace_of(const Graph& graph);

// Returns the graph with the least scratch memory in every layer.
Graph with_least_scratch(const Graph& graph);

// Returns the workspace that a node needs beyond its inputs. With `keeps_inputs`, it may not overwrite them.
int added_bytes(const Value& node, bool keeps_inputs);

// This lists a graph's inputs and the steps that write memory, in order. A view is counted with the value
// whose memory it shares.
class Steps {
 public:
  explicit Steps(const Graph& graph);

  // This records which steps have run, and the memory that their results and the inputs still hold.
  struct Progress {
    std::vector<bool> done;
    int held_bytes = 0;
  };

  const Progress& start() const { return start_; }
  int count() const { return static_cast<int>(steps_.size()); }
  const Value& node(int step) const { return steps_[step].node; }
  bool is_ready(const Progress& progress, int step) const;
  // True if the step's first input is still needed after it.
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
