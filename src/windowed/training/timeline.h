#pragma once

#include <span>

#include "data/windows.h"
#include "graph/graph.h"
#include "rules/true_intervals.h"

namespace motesmith {

// The results that a program gives over some of the data's streams, and the true events among them.
struct Timeline {
  Timeline(const Dataset& data, WindowShape shape, std::optional<double> tolerance_s,
           const std::function<bool(const Segment&)>& is_wanted);

  // The intervals in which one column of a table, with a row for each window, is above `threshold`.
  rules::Intervals intervals_of(std::span<const float> table, int column, float threshold = 0) const;
  double hours() const { return static_cast<double>(windows.size()) * period_s / 3600; }

  double period_s, tolerance_s;
  std::vector<Window> windows;  // their `segment` is an index into Dataset::streams
  std::vector<int> ticks;       // each window's place in time, with a gap between streams
  rules::Intervals recorded;
  std::map<std::string, std::vector<rules::TrueEvent>> true_events;
};

// A `follow` graph's result for each window, from a table for each of its inputs.
std::vector<float> follow_over(std::span<const Window> windows, const Graph& follow,
                               const std::vector<const float*>& inputs);

}  // namespace motesmith
