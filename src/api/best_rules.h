#pragma once

#include "task/task.h"
#include "trials/ranking.h"

// RUN/best.rules shows the winner's rules, and is not what the program is built from.
namespace motesmith::api {

// Writes the file, unless it is the user's: an edited copy, or the very rules that the task names. Then it
// gives a warning.
std::optional<std::string> leave_best_rules(const Task& task, const Results& results, const fs::path& run);

// Throws an InputError if the file says something else than the study's programs do.
void check_best_rules(const Results& results, const fs::path& run);

}  // namespace motesmith::api
