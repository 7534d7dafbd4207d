#pragma once

#include "problem/run_trial.h"

// How a search shares its effort among trials.
namespace motesmith {

// About what a core of this processor does.
double work_per_second();

// For TrialSpec::most_work: a share of the task's time, or a fixed amount where it counts trials.
double trial_work_limit(const WindowProblem& problem, int jobs);

// By the analytic proxies, which take no build.
bool seems_to_fit(const WindowProblem& problem, const Candidate& candidate);

// The user's own starts as they are. Or else the recipe's, each shrunk until its estimated costs fit and it
// can be trained within the limit. The clock may end a search at any point, so the best bets then follow the
// quickest.
std::vector<Point> fitted_starts(const WindowProblem& problem, double work_limit);

// Successive halving: the median of the earlier trials' scores, for each rung that enough have reached.
std::vector<PruningThreshold> halving_thresholds(const std::vector<Trial>& earlier);

// The best few of those that gradient descent trained, best first.
std::vector<Trial> finalists(const Goal& goal, std::vector<Trial> trials);

// The epochs that a finalist should have, given the time.
int full_epochs(const Trial& trial);

// The trial's point again, for that many epochs.
TrialSpec extension_of(const Trial& trial, int epochs);

}  // namespace motesmith
