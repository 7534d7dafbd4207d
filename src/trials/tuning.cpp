#include "trials/tuning.h"

#include <fmt/core.h>

#include "base/text.h"
#include "task/domain.h"
#include "trials/command_files.h"
#include "trials/user_command.h"

namespace motesmith {
namespace {

Setup setup_of(const Tuning& tuning, const std::vector<std::string>& command) {
  Setup setup{.identity = {{"the command", join(command, " ")},
                           {"the objective", to_string(tuning.goal)},
                           {"the seed", std::to_string(tuning.search.strategy.seed)}},
              .metric = kScore,
              .goal = tuning.goal};
  for (const Parameter& parameter : tuning.space.parameters) {
    std::string& text = setup.identity["params." + parameter.name] = to_string(parameter.domain);
    for (const auto& [owner, values] : parameter.when)
      text += fmt::format(" when {} is {}", owner, to_string(Domain(Choices{values})));
  }
  return setup;
}

// A problem whose trials are runs of the user's command.
class CommandProblem : public SearchProblem {
 public:
  // With no command and no `files`, the caller runs the trials.
  explicit CommandProblem(Tuning tuning, std::vector<std::string> command = {}, CommandFiles* files = nullptr)
      : tuning_(std::move(tuning)), command_(std::move(command)), files_(files) {
    settings = tuning_.search;
    goal = tuning_.goal;
    space = tuning_.space;
    starts = settings.starts.value_or(std::vector<Point>());
    jobs = settings.jobs.value_or(1);
  }

  Evaluation evaluate(const TrialSpec& spec, const std::stop_token& cancel) override {
    Evaluation evaluation{trial_at(spec.point, cancel)};
    files_->note_outputs();
    return evaluation;
  }

  bool fits(const Point& point) override { return !refusal_of(point, {}); }

  std::optional<Trial> translate(Trial trial) const override {
    trial.usage.clear();
    trial.work = 0;
    apply_limits(goal, trial);
    return trial.costs ? std::nullopt : std::optional(trial);
  }

 private:
  std::optional<Trial> refusal_of(const Point& point, const std::stop_token& cancel) const {
    return refusal_by({tuning_.check, tuning_.folder, "", tuning_.trial_time_s, cancel}, goal, point);
  }

  Trial trial_at(const Point& point, const std::stop_token& cancel) const {
    if (!tuning_.check.empty() && settings.strategy.over_limit != OverLimit::penalise) {
      if (const std::optional<Trial> refused = refusal_of(point, cancel)) return *refused;
    }
    const Stopwatch watch;
    Trial trial = run_command_trial({command_, {}, "", tuning_.trial_time_s, cancel}, goal, point);
    // Under a count of trials, time is not scarce, and the clock would make the study unrepeatable.
    if (!settings.trials) trial.work = watch.seconds();
    return trial;
  }

  Tuning tuning_;
  std::vector<std::string> command_;
  CommandFiles* files_;
};

}  // namespace

TuningResult run_tuning(const Tuning& tuning, const std::vector<std::string>& command, const fs::path& run,
                        const SearchWatcher& watch) {
  const Stopwatch start;
  const RunLock lock(run);
  CommandFiles files(tuning, command, run);
  Setup setup = setup_of(tuning, command);
  setup.identity.insert(files.hashes().begin(), files.hashes().end());
  Study study = Study::resume(run, setup);
  CommandProblem problem(tuning, command, &files);
  const bool is_exhausted = run_trials(problem, study, start, watch);
  // A trial that was cut off may have written too.
  files.note_outputs();
  const Results results = read_results(study);
  if (!results.best)
    explain_no_winner(results,
                      "Correct the command and give another folder as --out, or ask for more trials.");
  return {results, is_exhausted};
}

OpenTuning::OpenTuning(const Tuning& tuning, const fs::path& run)
    : lock_(run),
      study_(Study::resume(run, setup_of(tuning, {"none, as its caller gives the results"}))),
      problem_(std::make_unique<CommandProblem>(tuning)) {
  // The caller decides when to stop.
  problem_->settings.trials.reset();
  problem_->settings.time_s = INFINITY;
  adopt_earlier(*problem_, study_);
  scheduler_.emplace(*problem_, study_);
}

std::optional<Point> OpenTuning::ask() {
  const std::optional<TrialSpec> spec = scheduler_->next(INFINITY).spec;
  return spec ? std::optional(spec->point) : std::nullopt;
}

void OpenTuning::tell(const Point& point, std::string_view result) {
  scheduler_->finish({trial_from_output(parse_command_output(result), problem_->goal, point)});
  scheduler_->take_finished();  // which waits until it is stored
}

}  // namespace motesmith
