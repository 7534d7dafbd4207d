#pragma once

#include "deploy/collection.h"
#include "problem/problem.h"

namespace motesmith {

// Untrained programs from the space of the problem, which must outlive it.
ProgramSampler task_sampler(const Problem& problem);

}  // namespace motesmith
