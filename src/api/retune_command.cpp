#include <fmt/core.h>

#include "api/best_rules.h"
#include "api/notices.h"
#include "api/search_results.h"
#include "api/studies.h"
#include "base/units.h"
#include "deploy/trust.h"
#include "problem/final_test.h"
#include "study/run_lock.h"
#include "task/reading.h"
#include "windowed/retune.h"

namespace motesmith::api {
namespace {

// The device checks the test windows for about as long as it does after a search.
constexpr int64_t kDeviceCheckCycles = 120'000'000;

// The search's flags may have replaced the task's board, seed and limits, so these come from the study.
Task task_as_searched(const RetuneOptions& options, const Results& results) {
  const ProgramSetup& program = results.program();
  const auto stored = [&](const char* part) {
    const auto found = results.setup.identity.find(part);
    return found == results.setup.identity.end() ? std::nullopt : Quantity(found->second);
  };
  Task task = load_task(options.source);
  task.data.path = options.data.value_or(task.data.path);
  task.board = program.board;
  task.search.strategy.seed = std::stoull(stored("the seed").value());
  task.limits.ram_bytes = program.ram_limit_bytes;
  task.limits.flash_bytes = program.flash_limit_bytes;
  override_limits(task.limits, {}, {}, stored("the latency limit"), stored("the energy limit"));
  if (const Quantity load = stored("the load limit")) task.limits.load = parse_load(*load, "study.db");
  override_limits(task.limits, options.ram, options.flash, options.latency, options.energy);
  return task;
}

// Returns the folder that will keep the study which is now in `out`, or nothing if there is none.
std::optional<Path> archive_for(const Path& out) {
  if (!is_taken(out / "study.db")) return std::nullopt;
  int number = 1;
  while (is_taken(out / "earlier" / std::to_string(number))) ++number;
  return out / "earlier" / std::to_string(number);
}

// The study is moved and not copied, so that it still counts as made here.
void move_to_archive(const Path& out, const Path& archive) {
  fs::create_directories(archive);
  for (const char* name : {"report.html", "best.rules", "export"}) {
    if (is_taken(out / name))
      fs::copy(out / name, archive / name, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
  fs::rename(out / "study.db", archive / "study.db");
}

// The earlier trials stay on record, since an ensemble is made of some. They had other rules or aims, so they
// do not compete.
void add_earlier_trials(Study& study, const Results& results, const Path& kept_in) {
  const bool has_same_metric = study.setup().metric == results.setup.metric;
  for (Trial trial : results.trials) {
    if (trial.state == TrialState::complete) {
      trial.state = TrialState::stopped;
      trial.detail = "scored before the retuning, and kept in " + kept_in.string();
    }
    if (!has_same_metric) {
      trial.score = trial.ranking_score = trial.float_score = std::nullopt;
      trial.fold_scores.clear();
    }
    study.add(trial, std::nullopt);
  }
}

}  // namespace

Answer retune(const RetuneOptions& options) {
  const Path out = options.out.value_or(options.run);
  std::optional<Study> searched = Study::open(options.run, options.trusts);
  const RunLock lock(out);
  check_report_is_ours(out / "report.html");
  check_export_names(out / "export", {"model.h", "model.c"});
  const Results before = read_results(*searched);
  const int winner = choose_trial(before, std::nullopt, options.run.string()).number;
  check_board_may_run(*searched);
  const std::unique_ptr<Problem> loaded = load_problem(task_as_searched(options, before));
  const auto* problem = dynamic_cast<const WindowProblem*>(loaded.get());
  if (!problem || !problem->can_stream())
    throw InputError(options.source.string(),
                     "a task of images or tracking has no rules to tune after its network",
                     "Search again, with --start-from " + options.run.string() + ".");
  check_same_network(*problem, *searched, before, options.source.string());
  const bool is_on_board = problem->task.measure_on != MeasureOn::emulator;
  if (is_on_board) check_board_may_run(*searched, true);
  const Deployment deployment = load_deployment(*searched, winner, problem->handler);
  searched.reset();

  Setup setup = problem->setup();
  setup.program->input_ranges = problem->input_ranges();
  setup.warnings = problem->warnings();
  if (!has_toolchain(problem->board)) setup.warnings.push_back(estimate_warning(problem->board));
  Notices notices(options.on_warning);
  std::ranges::for_each(setup.warnings, notices.notifier());
  const std::unique_ptr<Device> device =
      is_on_board ? open_device(problem->board, true, notices.notifier()) : device_for(problem->board);
  Evaluation retuned = retuned_trial(*problem, before, deployment, device.get());
  if (!retuned.artifact) {
    throw NothingFits(fmt::format(
        "the retuned program is {} ({}), so {} is unchanged.\n  Ease that limit, or search again.",
        to_string(retuned.trial.state), retuned.trial.detail, out.string()));
  }
  retuned.trial.number = before.trials.back().number + 1;
  retuned.trial.reason = {.parent = winner, .text = fmt::format("the network of trial {}, retuned", winner)};

  // The folder changes only once the new study is whole and tested.
  const std::optional<Path> archive = archive_for(out);
  const Path kept_in = fs::equivalent(out, options.run) ? archive.value() : options.run;
  const TemporaryFolder scratch(out);
  Results results;
  {
    Study study = Study::resume(scratch.path(), setup, problem->identity_details());
    add_earlier_trials(study, before, kept_in);
    study.add(retuned.trial, retuned.artifact);
    results = test_winner(*problem, study, device.get(), kDeviceCheckCycles);
  }
  if (archive) move_to_archive(out, *archive);
  fs::rename(scratch.path() / "study.db", out / "study.db");

  const Published published =
      export_trial(Study::open(out, true), problem->handler, results, *results.best, out / "export", "model");
  Answer made = leave_results(*problem, results, published, out, setup.warnings, notices.notifier(),
                              {{"earlier", kept_in.string()}});
  made.text = fmt::format("The network is that of trial {}. The study as it was is in {}.\n", winner,
                          printable(kept_in.string())) +
              made.text;
  return made;
}

}  // namespace motesmith::api
