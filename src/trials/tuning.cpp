#include "trials/tuning.h"

#include <fmt/core.h>

#include "base/text.h"
#include "trials/command_files.h"
#include "trials/user_command.h"
#include "problem/overrides.h"

namespace motesmith {
namespace {

Setup setup_of(const Tuning& tuning, const std::vector<std::string>& command) {
  Setup setup{.identity = {{"the command", join(command, " ")},
                           {"the objective", to_string(tuning.goal)},
                           {"the seed", std::to_string(tuning.search.strategy.seed)}},
              .metric = kScore,
              .goal = tuning.goal,
              .is_tuning = true};
  for (const Parameter& parameter : tuning.space.parameters) {
    std::string& text = setup.identity["params." + parameter.name] = to_string(parameter.domain);
    for (const auto& [owner, values] : parameter.when)
      text += fmt::format(" when {} is {}", owner, to_string(Domain(Choices{values})));
  }
  return setup;
}

std::optional<Trial> refusal_of(const Tuning& tuning, const Point& point, const std::stop_token& cancel) {
  return refusal_by({tuning.check, tuning.folder, "", tuning.trial_time_s, cancel}, tuning.goal, point);
}

// All but how a trial runs.
SearchProblem campaign_of(const Tuning& tuning) {
  const SearchSettings& settings = tuning.search;
  SearchProblem problem{settings, tuning.goal, tuning.space, settings.starts.value_or(std::vector<Point>()),
                    settings.jobs.value_or(1)};
  problem.fits = [&](const Point& point) { return !refusal_of(tuning, point, {}); };
  problem.translate = [&](Trial trial) {
    trial.usage.clear();
    trial.work = 0;
    apply_limits(tuning.goal, trial);
    return trial.costs ? std::nullopt : std::optional(trial);
  };
  return problem;
}

}  // namespace

TuningResult run_tuning(const Tuning& tuning, const std::vector<std::string>& command, const fs::path& run,
                 const SearchWatcher& watch) {
  const Clock::time_point start = Clock::now();
  const RunLock lock(run);
  CommandFiles files(tuning, command, run);
  Setup setup = setup_of(tuning, command);
  setup.identity.insert(files.hashes().begin(), files.hashes().end());
  Study study = Study::resume(run, setup);
  const SearchSettings& settings = tuning.search;
  SearchProblem problem = campaign_of(tuning);
  problem.evaluate = [&](const TrialSpec& spec, const std::stop_token& cancel) {
    if (!tuning.check.empty() && settings.strategy.over_limit != OverLimit::penalise) {
      if (const std::optional<Trial> refused = refusal_of(tuning, spec.point, cancel))
        return Evaluation{*refused};
    }
    const Clock::time_point begun = Clock::now();
    Trial trial = run_command_trial({command, {}, "", tuning.trial_time_s, cancel}, tuning.goal, spec.point);
    // Under a count of trials, time is not what is scarce, and the clock would make the study unrepeatable.
    if (!settings.trials) trial.work = std::chrono::duration<double>(Clock::now() - begun).count();
    return Evaluation{trial};
  };
  problem.evaluate = [&, evaluate = problem.evaluate](const TrialSpec& spec,
                                                        const std::stop_token& cancel) {
    Evaluation evaluation = evaluate(spec, cancel);
    files.note_outputs();
    return evaluation;
  };
  const bool is_exhausted = run_trials(problem, study, start, watch);
  // A trial that was cut off may have written too.
  files.note_outputs();
  const Results results = read_results(study);
  if (!results.best) explain_no_winner(results);
  return {results, is_exhausted};
}

OpenTuning::OpenTuning(Tuning tuning, const fs::path& run)
    : tuning_(std::move(tuning)),
      lock_(run),
      study_(Study::resume(run, setup_of(tuning_, {"none, as its caller gives the results"}))),
      problem_(campaign_of(tuning_)) {
  // The budget is the caller's affair.
  problem_.settings.trials.reset();
  problem_.settings.time_s = INFINITY;
  adopt_earlier(problem_, study_);
  scheduler_.emplace(problem_, study_);
}

std::optional<Point> OpenTuning::ask() {
  const std::optional<TrialSpec> spec = scheduler_->next(INFINITY).spec;
  return spec ? std::optional(spec->point) : std::nullopt;
}

void OpenTuning::tell(const Point& point, std::string_view result) {
  scheduler_->finish({trial_from_output(parse_command_output(result), tuning_.goal, point)});
  scheduler_->take_news();  // which waits until it is stored
}

}  // namespace motesmith
