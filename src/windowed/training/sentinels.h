#pragma once

#include "data/windows.h"
#include "windowed/window_problem.h"

namespace motesmith {

// `rows`, which number some of the windows, less those that hold a sentinel such as 65535 or -999, where one
// would mislead training and decide the score: in a regression's target, or as a rare reading of a regression
// or an anomaly task. A classifier keeps all its windows, since its scaling clips such a reading.
std::vector<int> without_sentinels(const WindowProblem& problem, std::span<const Window> windows, int length,
                                   std::vector<int> rows);

// The test side's windows, less those of a regression that hold a sentinel. In an anomaly task, one may be
// the very anomaly.
std::vector<Window> scorable_test_windows(const WindowProblem& problem, WindowShape shape);

// How many windows those two leave out; empty if none.
std::string sentinel_warning(const WindowProblem& problem, WindowShape shape);

}  // namespace motesmith
