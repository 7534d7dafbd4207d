#pragma once

#include "study/run_lock.h"
#include "task/tuning_file.h"
#include "trials/ranking.h"
#include "trials/scheduler.h"
#include "trials/trial_loop.h"

namespace motesmith {

struct TuningResult {
  Results results;
  bool is_exhausted;
};

// Runs or resumes a study in `run` whose trials are runs of the command.
TuningResult run_tuning(const Tuning& tuning, const std::vector<std::string>& command, const fs::path& run,
                        const SearchWatcher& watch);

// A tuning study whose trials the caller runs. Several may be open at once.
class OpenTuning {
 public:
  OpenTuning(const Tuning& tuning, const fs::path& run);
  OpenTuning(const OpenTuning&) = delete;
  OpenTuning& operator=(const OpenTuning&) = delete;

  // Gives nothing once every point has been asked for.
  std::optional<Point> ask();
  // Call it once for each point that `ask` gave. `result` is what a command would print.
  void tell(const Point& point, std::string_view result);

 private:
  RunLock lock_;
  Study study_;
  std::unique_ptr<SearchProblem> problem_;
  std::optional<Scheduler> scheduler_;
};

}  // namespace motesmith
