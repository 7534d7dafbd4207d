#pragma once

#include <thread>

#include "trials/trial_spec.h"
#include "task/search_table.h"

namespace motesmith {

// What it takes to run a study's trials, whether they are programs or runs of a user's command.
struct SearchProblem {
  SearchSettings settings;
  Goal goal;
  Space space;
  std::vector<Point> starts;
  int jobs = 1;
  bool shares_fits = true;  // an idle worker can take some of a trial's, as on one machine
  double work_limit = 0;     // of a trial
  bool has_finals = false;  // the leaders train again, for longer

  std::function<bool(const Point&)> fits;
  // Any worker may call these at any time. A worker with no trial calls `help`, which may wait a moment.
  std::function<Evaluation(const TrialSpec&, const std::stop_token&)> evaluate;
  std::function<void()> help = [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); };
  // The time to leave after the trials, if this one wins.
  std::function<double(const Trial& best, const TrialTimings&)> ending_s = [](const Trial&, const TrialTimings&) {
    return 0.0;
  };
  // A trial of an earlier study as it would be here, or nothing if it says nothing of this one.
  std::function<std::optional<Trial>(Trial)> translate;
};

}  // namespace motesmith
