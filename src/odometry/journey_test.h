#pragma once

#include "windowed/window_problem.h"

namespace motesmith {

// Adds the figures of the test journeys, and what their charts show.
void test_journeys(const WindowProblem& problem, const Deployment& deployment, TestResult& test);

std::string journey_charts(const TestResult& test);

}  // namespace motesmith
