#pragma once

#include "display/trace.h"
#include "windowed/training/timeline.h"
#include "windowed/window_problem.h"

namespace motesmith {

// One test stream, with what a program's model gave its rules.
struct AnsweredStream {
  Timeline timeline;
  std::vector<std::vector<float>> inputs;  // a table for each input of the `follow` entry

  std::vector<float> results_of(const Graph& follow) const;
  rules::Intervals alarms_of(const Program& program, std::span<const float> results,
                             const std::string& name) const;
};

// Returns the share of events missed against the false alarms an hour, as the rules' first threshold changes,
// or their first time if they have no other param. It is empty if they have none.
Trace trade_off(const WindowProblem& problem, const Program& program,
                const std::vector<AnsweredStream>& streams);

}  // namespace motesmith
