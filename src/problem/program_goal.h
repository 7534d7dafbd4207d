#pragma once

#include "deploy/costing.h"
#include "task/task.h"

namespace motesmith {

// The task's goal, with each cost counted as a share of its limit unless the task says otherwise. Where only
// one aim has a weight, the front is that of score, RAM, flash and latency.
Goal program_goal(const Task& task, const ResourceBudget& budget);

}  // namespace motesmith
