#pragma once

#include "odometry/filter_note.h"
#include "windowed/training/fitting.h"

// Odometry's filter within a trial and in the final test.
namespace motesmith {

FilterNote filter_note(const WindowProblem& problem);

// The script, followed by the default filter if it states none of its own.
rules::Script with_default_filter(rules::Script script, const ImuCalibration& imu);

// With the rules' params at `values`.
Postprocessing filter_at(const WindowProblem& problem, const Candidate& candidate, const Point& values);

// Tunes the filter's params on the training journeys, each answered by the model that did not learn from it.
// With fixes, the likelihood of the true positions counts too, so that the covariance is honest.
Postprocessing tuned_filter(const WindowProblem& problem, const ValidatedTrial& validated);

}  // namespace motesmith
