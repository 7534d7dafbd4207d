#pragma once

#include "trials/trial_spec.h"
#include "windowed/window_problem.h"

namespace motesmith {

// Throws an InputError at `place` if the study's winner was trained on other data or with other settings than
// the problem has. The rules that follow the network, the objective and the limits may differ.
void check_same_network(const WindowProblem& problem, const Study& study, const Results& results,
                        const std::string& place);

// Fits the winner's folds again, tunes the problem's postprocessor on what they hold out, and measures the
// program in which those steps follow the winner's stored network. It has an artifact if it is within the
// limits.
Evaluation retuned_trial(const WindowProblem& problem, const Results& results, const Deployment& winner,
                         Device* device);

}  // namespace motesmith
