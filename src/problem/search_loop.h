#pragma once

#include "deploy/publish.h"
#include "problem/problem.h"
#include "study/run_lock.h"
#include "trials/executor.h"
#include "trials/ranking.h"
#include "trials/trial_loop.h"

namespace motesmith {

struct SearchRequest {
  fs::path run;
  Stopwatch start;                    // of the task's time
  std::vector<std::string> warnings;  // for the study to keep
  bool trusts = false;                // the user trusts the programs of a study that was not made here
};

struct SearchResult {
  Results results;
  Published published;
  bool is_exhausted;
  std::unique_ptr<RunLock> lock;  // held so that the caller can write more files to the folder
};

// Runs or resumes the study, tests its winner, and exports that to RUN/export, all within the task's time.
// With no executor, trials run on this process's threads.
SearchResult run_search(const Problem& problem, const SearchRequest& request, const SearchWatcher& watch,
                        const Notifier& tell, Executor* executor);

}  // namespace motesmith
