#pragma once

#include "data/windows.h"
#include "windowed/window_problem.h"

namespace motesmith {

// Removes the `rows` whose windows hold a sentinel, such as 65535 or -999, in a target or as a rare reading.
// It does so only for heads that a sentinel would mislead. A classifier keeps all its windows, since its
// scaling clips such a reading.
std::vector<int> without_sentinels(const WindowProblem& problem, std::span<const Window> windows, int length,
                                   std::vector<int> rows);

// The test windows, less those that hold a sentinel. A one-class task keeps them all, since a sentinel may be
// the very anomaly.
std::vector<Window> scorable_test_windows(const WindowProblem& problem, WindowShape shape);

// Says how many windows those two functions leave out, or nothing if they leave out none.
std::string sentinel_warning(const WindowProblem& problem, WindowShape shape);

}  // namespace motesmith
