#pragma once

#include <chrono>

#include "base/stopwatch.h"
#include "study/study.h"
#include "trials/search_problem.h"

namespace motesmith {

struct SearchStatus {
  double elapsed_s = 0;
  double share_done = 0;
  int trials = 0;
  std::optional<Trial> best;
  std::vector<Trial> finished;  // finished since the last status
};

// Called several times a second, on the caller's thread. Returning false ends the search, as its time running
// out does.
using SearchWatcher = std::function<bool(const SearchStatus&)>;

// Gives a new study the trials of the one that it starts from, if there is one.
void adopt_earlier(SearchProblem& problem, Study& study);

// Adds trials to the study until its budget is spent, and says whether the space was exhausted first. The
// time counts from `start`. A study that has trials already gains at least one, however short that is.
bool run_trials(SearchProblem& problem, Study& study, const Stopwatch& start, const SearchWatcher& watch);

}  // namespace motesmith
