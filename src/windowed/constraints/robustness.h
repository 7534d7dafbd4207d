#pragma once

#include "windowed/outcomes.h"
#include "windowed/window_problem.h"

namespace motesmith {

// Attacks are expensive, so they take evenly spaced windows: at most this many of a fold, and of the test
// data.
inline constexpr size_t kMostAttackedInFold = 500, kMostAttackedTests = 4096;

// The task's attack, with its bound scaled by each channel's standard deviation in the training data.
AttackOptions attack_options_of(const Task& task, const Dataset& data);

struct AttackOutcome {
  bool is_right_both_times, agrees;
};

// The attack follows the gradients of `twin`, and `program` answers before and after it.
std::vector<AttackOutcome> attack_program(const WindowProblem& problem, const Program& program,
                                          const Graph& twin, std::span<const Window> windows,
                                          const std::stop_token& cancel);

Measurer robustness_measurer(const std::vector<AttackOutcome>& attack_outcomes);

}  // namespace motesmith
