#pragma once

#include <chrono>
#include <stop_token>
#include <thread>

#include "task/search_table.h"
#include "trials/trial_spec.h"

namespace motesmith {

// What the scheduler needs to run a study, whether its trials build programs or run a user's command.
class SearchProblem {
 public:
  SearchProblem() = default;
  SearchProblem(const SearchProblem&) = delete;
  SearchProblem& operator=(const SearchProblem&) = delete;
  virtual ~SearchProblem() = default;

  // Any worker may call these three at any time.
  virtual Evaluation evaluate(const TrialSpec& spec, const std::stop_token& cancel) = 0;
  // Whether the point is within the limits, found without running its trial.
  virtual bool fits(const Point& point) = 0;
  // A worker with no trial of its own calls this, which may wait a moment.
  virtual void help() { std::this_thread::sleep_for(std::chrono::milliseconds(2)); }

  // As StrategyOptions::fit_start.
  virtual Point fit_start(const Point& start) const { return start; }
  // The time to leave after the trials, if this one wins. The scheduler's lock is held.
  virtual double ending_s(const Trial& /*best*/, const TrialTimings& /*timings*/) { return 0; }
  // The numbers of the trials to average, or none if no ensemble would beat the first. They are ranked, and
  // their artifacts have only the held-out outputs. The scheduler's lock is held.
  virtual std::vector<int> ensemble_of(const std::vector<Member>& /*contenders*/) const { return {}; }
  // Adds the usual value of each setting that the point lacks, if there is one.
  virtual Point with_defaults(const Point& point) const { return point; }
  // A trial of an earlier study as it would be here, or nothing if it says nothing about this one.
  virtual std::optional<Trial> translate(Trial trial) const = 0;

  SearchSettings settings;
  Goal goal;
  Space space;
  std::vector<Point> starts;
  int jobs = 1;
  bool shares_fits = true;  // an idle worker can run some of another trial's fits, as on one machine
  double work_limit = 0;    // of a trial
  bool has_finals = false;  // the leaders train again, for longer
};

}  // namespace motesmith
