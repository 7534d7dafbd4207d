#pragma once

#include "windowed/training/fitting.h"
#include "events/rule_tuning.h"

// Odometry's filter within a trial and in the final test.
namespace motesmith {

FilterNote filter_note(const WindowProblem& problem);

// Throws an InputError unless the filter has a position, and the fixes what it measures.
void check_filter(const WindowProblem& problem);

// With the rules' params at `values`.
Postprocessing filter_at(const WindowProblem& problem, const Candidate& candidate, const Point& values);

struct FittedFilter {
  Postprocessing filter;
  std::vector<double> fold_scores;
};

// Tunes its params on the training journeys, as each fold's head answers those that it did not learn from.
// With fixes, that is by the likelihood of the true positions, so that the covariance is honest too.
FittedFilter fit_filter(const WindowProblem& problem, const Candidate& candidate, const Point& point,
                        const std::vector<Window>& windows, const std::vector<Fold>& folds,
                        const std::vector<FittedModel>& heads, FeatureCache& features,
                        const std::stop_token& cancel);

// The figures and the drawings of the test journeys.
TestResult test_journeys(const WindowProblem& problem, const Deployment& deployment);

}  // namespace motesmith
