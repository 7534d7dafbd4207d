#pragma once

#include "study/records.h"
#include "task/task.h"

namespace motesmith {

// Describes each constraint in words, with all that a trial depends on except the settings that can be
// searched.
std::vector<ConstraintNote> constraint_notes(const Task& task);

}  // namespace motesmith
