#pragma once

#include "base/process.h"
#include "study/records.h"
#include "trials/command_output.h"

// A user's command gets one JSON object on its standard input. The last line that it prints is a number,
// which is the score, or a JSON object of named numbers. Each function throws an InputError if it cannot be
// started.
namespace motesmith {

// Runs the command on the point. The trial fails if the command fails, runs out of time or gives no number
// for an aim.
Trial run_command_trial(Command command, const Goal& goal, const Point& point);
Trial trial_from_output(CommandOutput printed, const Goal& goal, const Point& point);

// Runs a quick command on the point. If it prints a value past a limit, the result is the infeasible trial.
std::optional<Trial> refusal_by(Command command, const Goal& goal, const Point& point);

// Runs the command on a scored program's parameters, score and costs. If the command fails, that is not the
// trial's fault, so this throws.
void add_own_measures(Command command, const Goal& goal, Trial& trial);

}  // namespace motesmith
