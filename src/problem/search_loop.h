#pragma once

#include "trials/executor.h"
#include "problem/problem.h"
#include "deploy/publish.h"
#include "trials/ranking.h"
#include "trials/trial_loop.h"
#include "study/run_lock.h"

namespace motesmith {



struct SearchRequest {
  fs::path run;
  Stopwatch start;            // of the task's time
  std::vector<std::string> warnings;  // for the study to keep
  bool trusts = false;                // the programs of a study that was not made here
};

struct SearchResult {
  Results results;
  Published published;
  bool is_exhausted;
  std::unique_ptr<RunLock> lock;  // for what else the caller leaves in the folder
};

// Runs or resumes the study, tests its winner, and exports that to RUN/export, all within the task's time.
// With no executor, trials run on this process's threads.
SearchResult run_search(const Problem& problem, const SearchRequest& request, const SearchWatcher& watch,
                    const Notifier& tell, Executor* executor);

}  // namespace motesmith
