#pragma once
#include "search/goal.h"
#include "task/search_table.h"
#include "trials/trial_spec.h"

// How a search shares its effort among trials.
namespace motesmith {

// Roughly how many multiplications of training one core of this processor does in a second.
double work_per_second();

// Successive halving: the median of the earlier trials' scores, for each rung that enough have reached.
std::vector<PruningThreshold> halving_thresholds(const std::vector<Trial>& earlier);

// The best few of the trials that gradient descent trained, best first.
std::vector<Trial> finalists(const Goal& goal, std::vector<Trial> trials);

// The epochs that a finalist should have, given the time.
int full_epochs(const Trial& trial);

// The trial's point again, for that many epochs.
TrialSpec extension_of(const Trial& trial, int epochs);

// The most work that a trial may take: a share of the time, or a fixed amount where trials are counted.
// Problems that are expensive to train, such as those of sound and images, get more.
double trial_work_limit(const SearchSettings& settings, int jobs, bool is_expensive);

}  // namespace motesmith
