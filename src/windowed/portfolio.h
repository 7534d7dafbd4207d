#pragma once

#include "search/space.h"

namespace motesmith {

// What is known of a task's training data before any trial.
struct DataShape {
  int windows = 0, rows = 0, channels = 0, classes = 0;
};

// Orders starts by how they did on earlier sets of signals, which `bench/run portfolio` stored in
// portfolio.json. Each next start is the one that most lowers the regret on those sets for its time, and sets
// of a like shape count most. Starts that the file does not know come last, in their own order. The first
// `fixed` keep their places.
std::vector<Point> in_portfolio_order(const std::vector<Point>& starts, DataShape shape, size_t fixed);

}  // namespace motesmith
