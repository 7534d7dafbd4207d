#pragma once

#include "windowed/outcomes.h"
#include "windowed/window_problem.h"

// How far a program's outputs keep a task's constraints, on validation and on test data alike.
namespace motesmith {

// Measures the share of the windows on which each rule is false. Rules with time operators start afresh at
// each window whose offset is 0.
Measurer violation_measurer(const Task& task, const ConstraintGraphs& conditions,
                            std::span<const Window> windows, std::span<const float> outputs,
                            const float* signals);

// How far the class's logit is above every other's, by a classifier's probabilities.
float lead_of(std::span<const float> probabilities, int label);

// The AUC of the classes of an auc constraint, and any false-positive rate at its recall.
Measurer ranking_measurer(const WindowProblem& problem, const Outcomes& outcomes);

// Sets the decision's threshold from held-out outcomes. If it is on the energy score, the outcomes must be
// energy scores.
float threshold_for(const OutputHead& head, const Decision& decision, const Outcomes& outcomes);

// If the decision has a threshold for a recall, this gives the answers that it would give when set on these
// outcomes.
Outcomes at_operating_point(const OutputHead& head, const Decision& decision, Outcomes outcomes);

// `outcomes` are the deployed program's on the test `windows`.
std::map<std::string, Figure> constraint_figures(const WindowProblem& problem, const Deployment& deployment,
                                                 const std::vector<Window>& windows,
                                                 const Outcomes& outcomes);

}  // namespace motesmith
