#pragma once

#include "tracking/tracking_problem.h"

namespace motesmith {

// A trial of tracking trains any detector on the training clips, and tunes its thresholds on the validation
// clips. A detector that does well then goes on to learn from both. The problem must outlive it.
std::unique_ptr<Training> tracker_training(const TrackingProblem& problem, const Point& point);

}  // namespace motesmith
