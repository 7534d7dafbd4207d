#pragma once

#include "problem/problem.h"
#include "trials/job_queue.h"
#include "trials/trial_spec.h"

namespace motesmith {

// Costs the untrained program, validates it fold by fold, trains what ships, and measures that. It stops
// as soon as the candidate breaks a limit or falls behind. A bad candidate is a result, but a broken tool or
// `cancel` throws.
//
// `device` is null where costs are estimated. The fits go to `jobs`, where idle workers may take them.
Evaluation run_trial(const Problem& problem, const TrialSpec& spec, Device* device, JobQueue& jobs,
                     const std::stop_token& cancel);

// Whether the point's untrained program is within the limits.
bool fits_untrained(const Problem& problem, const Point& point, Device* device);

}  // namespace motesmith
