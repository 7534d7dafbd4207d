#pragma once

#include "windowed/window_problem.h"

namespace motesmith {

// Streams silence, faint noise and stuck sensors through a program whose data says how they must be answered.
// Returns what is wrong, or nothing.
std::string quiet_objection(const WindowProblem& problem, const Program& program, WindowShape shape);

}  // namespace motesmith
