#pragma once

#include "windowed/window_problem.h"

namespace motesmith {

// Scores the program on the test windows and streams, and chooses about `device_runs` results for the device
// to repeat.
TestRun test_windowed(const WindowProblem& problem, const Deployment& deployment, int64_t device_runs);

}  // namespace motesmith
