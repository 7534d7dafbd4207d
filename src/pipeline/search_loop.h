#pragma once

#include "pipeline/executor.h"
#include "pipeline/problem.h"
#include "pipeline/ranking.h"
#include "pipeline/trial_loop.h"
#include "study/run_lock.h"
#include "target/qemu.h"

namespace motesmith {

std::unique_ptr<Problem> load_problem(Task task);

// The problem's space and starts, and how one of its trials runs in this process.
Campaign campaign_on(const Problem& problem, Device* device, int jobs);

struct Searched {
  Results results;
  SecondOpinion qemu;
  bool is_exhausted;
  std::unique_ptr<RunLock> lock;  // for what else the caller leaves in the folder
};

// Runs or resumes the study in `run`, tests its winner, and exports that to run/export. The task's time,
// which covers all of this, counts from `start`. With no executor, trials run on this process's threads.
Searched run_search(const Problem& problem, const fs::path& run, Clock::time_point start,
                    const SearchWatcher& watch, const Teller& tell, Executor* executor);

}  // namespace motesmith
