#pragma once

#include "windowed/window_problem.h"

namespace motesmith {

// A trial of windows is validated on several folds, and then fitted again on all the training windows. The
// problem must outlive it.
std::unique_ptr<Training> window_training(const WindowProblem& problem, const Point& point);

}  // namespace motesmith
