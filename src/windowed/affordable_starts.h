#pragma once

#include "windowed/window_problem.h"

namespace motesmith {

// By the analytic proxies, which take no build.
bool fits_by_proxies(const WindowProblem& problem, const Candidate& candidate);

// The user's own starts as they are. Otherwise the recipe's, each shrunk until its estimated costs fit and it
// can be trained within the work limit. The clock may end a timed search at any point, so there the most
// promising starts come right after the quickest.
std::vector<Point> affordable_starts(const WindowProblem& problem, double work_limit);

}  // namespace motesmith
