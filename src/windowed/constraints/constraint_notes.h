#pragma once

#include "study/records.h"
#include "task/task.h"

namespace motesmith {

// All that a trial depends on of each constraint, but for the settings that can be searched.
std::vector<ConstraintNote> constraint_notes(const Task& task);

}  // namespace motesmith
