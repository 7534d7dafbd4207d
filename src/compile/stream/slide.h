#pragma once

#include "compile/passes/reach.h"

// This pass turns a window's graph into graphs with state, which do only the work that is new in each window.
//
// When the window moves, most rows of an early value move with it unchanged. Those are its steady rows. The
// program keeps the ones that will be read again, and computes only the newest. Rows that read padding, and
// all that follows a step such as a mean over time, are computed again for each result. Every row comes from
// the same kernel and the same inputs as in `run`, so results are equal bit for bit, and no error builds up
// over time. A step that only counts can keep its totals too, since whole numbers are exact.
namespace motesmith {

class Slider {
 public:
  // The graph has one input, whose rows are samples.
  Slider(const Graph& window_graph, int stride);

  // Lists the steps that have steady rows or keep totals, in the order that they run.
  const std::vector<Value>& sliding_steps() const { return sliding_; }
  // Returns the first step with any work that has no steady rows, and why. The text is empty if there is
  // none.
  std::string obstacle() const;

  // Builds the entries `hop`, `stride` and `result`, leaving out any that would be empty. The first `steps`
  // of sliding_steps keep their rows. `hop` divides the stride. Throws a GraphError if some rows that are
  // computed again would read nothing but padding.
  std::vector<Entry> entries(size_t steps, int hop) const;

  struct Motion {
    int period;       // This many samples lie between one row and the next.
    RowRange steady;  // These rows read no padding, however indirectly.
  };
  const Motion& motion_of(const Value& step) const { return motions_.at(step); }

 private:
  // Returns how many rows a step's input moves in a stride, if the step gains by keeping totals, or else 0.
  int running_shift(const Value& node) const;

  Graph graph_;
  std::vector<Value> order_, sliding_;
  std::map<Value, Motion> motions_;
  std::map<Value, int> running_;
  std::map<Value, const char*> obstacles_;
  int stride_;
};

// Returns the shortest stride at which the graph's most downsampled steady rows line up with the last
// window's.
int natural_stride(const Graph& window_graph);

// Adds entries that Slider built to a program with a stride.
Program with_stream_entries(Program program, std::vector<Entry> entries, int hop);

// Makes a program with a stride keep its whole window, and hand that to `run`.
Program with_whole_windows(const Program& program);

}  // namespace motesmith
