#pragma once

#include "windowed/window_problem.h"

namespace motesmith {

// By the analytic proxies, which take no build.
bool fits_by_proxies(const WindowProblem& problem, const Candidate& candidate);

// The user's own starts as they are. Otherwise the recipe's, with the simple methods first, and then the most
// promising for their time.
std::vector<Point> ordered_starts(const WindowProblem& problem, double work_limit);

// Shrinks one of the recipe's starts until its estimated costs fit, and it can be trained within the work
// limit.
Point affordable_start(const WindowProblem& problem, const Point& start, double work_limit);

}  // namespace motesmith
