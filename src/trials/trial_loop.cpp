#include "trials/trial_loop.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "base/cancel.h"
#include "base/error.h"
#include "trials/ranking.h"
#include "trials/scheduler.h"

namespace motesmith {
namespace {

constexpr auto kStatusInterval = std::chrono::milliseconds(100);

// Threads that evaluate trials until none is left, one of them fails, or they are stopped.
class Workers {
 public:
  Workers(SearchProblem& problem, Scheduler& scheduler, const std::atomic<double>& seconds_left) {
    const auto work = [&, this, cancel = stop_.get_token()] {
      try {
        while (!cancel.stop_requested()) {
          const Scheduler::Turn turn = scheduler.next(seconds_left);
          if (turn.is_over) return;
          turn.spec ? scheduler.finish(problem.evaluate(*turn.spec, cancel)) : problem.help();
        }
      } catch (const Cancelled&) {
        return;
      } catch (...) {
        stop_.request_stop();
        throw;
      }
    };
    try {
      for (int job = 0; job < problem.jobs; ++job) threads_.push_back(std::async(std::launch::async, work));
    } catch (...) {
      // The destructor will not run, so the threads that did start must be stopped here.
      stop_.request_stop();
      throw;
    }
  }
  ~Workers() { stop_.request_stop(); }

  bool end_within(std::chrono::milliseconds wait) const {
    const auto until = std::chrono::steady_clock::now() + wait;
    return std::ranges::all_of(
        threads_, [&](const auto& thread) { return thread.wait_until(until) == std::future_status::ready; });
  }

  // Throws what a worker threw.
  void stop() {
    stop_.request_stop();
    for (std::future<void>& thread : threads_) thread.get();
  }

 private:
  std::stop_source stop_;
  std::vector<std::future<void>> threads_;
};

// The choices for these settings depend on how much data there is, so they may differ between two studies of
// one task.
bool is_same_but_for_data(Point point, Point other) {
  for (const char* name :
       {"training.epochs", "training.batch_size", "training.class_weights", "data.window"}) {
    point.erase(name);
    other.erase(name);
  }
  return point == other;
}

}  // namespace

void adopt_earlier(SearchProblem& problem, Study& study) {
  if (!problem.settings.start_from || !study.earlier_trials().empty()) return;
  const fs::path& run = *problem.settings.start_from;
  std::vector<Trial> kept;
  for (Trial& trial : Study::open(run).trials()) {
    Random random(0);
    // A setting that is newer than the study takes its usual value, which changes nothing.
    const Point usual = problem.with_defaults(trial.params), nearest = problem.space.complete(usual, random);
    for (const auto& [name, value] : usual) {
      if (nearest.contains(name)) trial.params.emplace(name, value);
    }
    if (trial.is_derived() || !is_same_but_for_data(nearest, trial.params)) continue;
    trial.params = nearest;
    if (std::optional<Trial> here = problem.translate(trial)) kept.push_back(*std::move(here));
  }
  if (kept.empty()) {
    throw InputError(run.string(), "none of this study's trials is a point of the space that is searched now",
                     "Start from a study of the same parameters, or from none.");
  }
  study.adopt(kept);
}

bool run_trials(SearchProblem& problem, Study& study, const Stopwatch& start, const SearchWatcher& watch) {
  const SearchSettings& settings = problem.settings;
  adopt_earlier(problem, study);
  SearchStatus status{.finished = study.trials()};
  const auto absorb_finished = [&] {
    status.trials += static_cast<int>(status.finished.size());
    std::vector<Trial> contenders = status.finished;
    if (status.best) contenders.push_back(*status.best);
    contenders = ranked(problem.goal, std::move(contenders));
    if (!contenders.empty()) status.best = contenders.front();
  };
  absorb_finished();

  Scheduler scheduler(problem, study);
  const double time_s = settings.time_s.value_or(INFINITY);
  const auto report = [&] {
    status.finished = scheduler.take_finished();
    absorb_finished();
    status.elapsed_s = start.seconds();
    status.share_done =
        std::max(status.elapsed_s / time_s, settings.trials ? 1.0 * status.trials / *settings.trials : 0);
    return watch(status);
  };
  std::atomic<double> seconds_left = time_s - start.seconds();
  const int stored_trials = status.trials;
  const auto has_time = [&] {
    // While there is no result yet, no time is kept back for the final test.
    seconds_left = time_s - status.elapsed_s - (status.best ? scheduler.ending_s(*status.best) : 0);
    // A resumed study gains at least one trial, or repeating a command with a short time would never change
    // it.
    return seconds_left > 0 || (stored_trials > 0 && status.trials == stored_trials);
  };
  Workers workers(problem, scheduler, seconds_left);
  bool is_wanted = true;
  for (bool going = true; going;)
    going = !workers.end_within(kStatusInterval) && (is_wanted = report()) && has_time();
  workers.stop();
  if (const auto spec = is_wanted && !settings.trials ? scheduler.last_trial() : std::nullopt)
    scheduler.finish(problem.evaluate(*spec, {}));
  report();
  return scheduler.is_exhausted();
}

}  // namespace motesmith
