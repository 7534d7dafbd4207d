#pragma once

#include "base/process.h"
#include "trials/command_output.h"
#include "study/records.h"

// A user's command gets one JSON object on its standard input. The last line that it prints is a number,
// which is the score, or a JSON object of named numbers. Each function throws an InputError if it cannot be
// started.
namespace motesmith {

// Runs it on the point. If it fails, runs out of time or gives no number for an aim, so does the trial.
Trial run_command_trial(Command command, const Goal& goal, const Point& point);
Trial trial_from_output(CommandOutput printed, const Goal& goal, const Point& point);

// Runs a quick command on the point. If it prints something past a limit, this is the infeasible trial.
std::optional<Trial> refusal_by(Command command, const Goal& goal, const Point& point);

// Runs it on a scored program's parameters, score and costs. A failure here is the tool's, and throws.
void add_own_measures(Command command, const Goal& goal, Trial& trial);

}  // namespace motesmith
