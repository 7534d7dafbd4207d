#pragma once

#include "windowed/window_problem.h"

// An ensemble is the mean of the outputs of a few trials' programs. Their held-out outputs give its score, so
// it takes no training.
namespace motesmith {

// True if the task's programs end in the head's outputs, with no threshold, rule or filter after them.
bool allows_ensembles(const WindowProblem& problem);

// Chooses members greedily by their ranking score, within the limits, after Caruana and others (2004).
std::vector<int> choose_members(const WindowProblem& problem, const std::vector<Member>& contenders);

Program ensemble_program(const WindowProblem& problem, const std::vector<Member>& members, Trial& trial);

// Averages in the order and the precision of such a program.
std::vector<float> mean_outputs(const std::vector<std::span<const float>>& members);

}  // namespace motesmith
