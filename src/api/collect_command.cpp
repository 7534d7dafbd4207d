#include <fmt/core.h>

#include <charconv>
#include <future>

#include "api/answer.h"
#include "api/notices.h"
#include "api/studies.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "deploy/collection.h"
#include "problem/task_sampler.h"
#include "windowed/freeform_sampler.h"

namespace motesmith::api {
namespace {

constexpr int kMostInputValues = 1 << 20, kMostClasses = 1000, kMostCollectedRows = 100'000;
constexpr double kDefaultLatencyS = 1;

Shape parse_input_shape(const std::string& text) {
  Shape shape;
  int64_t values = 1;
  bool is_sound = !text.ends_with('x');
  for (const char *at = text.data(), *end = at + text.size(); is_sound && at < end; ++at) {
    at = std::from_chars(at, end, shape.emplace_back()).ptr;
    values *= shape.back();
    is_sound = values > 0 && values <= kMostInputValues && (at == end || *at == 'x');
  }
  if (is_sound && (shape.size() == 2 || shape.size() == 3)) return shape;
  throw InputError("--input", fmt::format("\"{}\" is not a shape of at most a million values", text),
                   "Write an image's as 32x32x3, or a signal's samples and channels as 128x6.");
}

void check_collect_options(const CollectOptions& options) {
  if (options.rows < 1 || options.rows > kMostCollectedRows)
    throw InputError("--rows", "out of range", "Give 1 to 100000.");
  if (options.classes.value_or(2) < 2 || options.classes.value_or(2) > kMostClasses)
    throw InputError("--classes", "out of range", "Give 2 to 1000.");
  if (options.on != "emulator" && options.on != "board")
    throw InputError("--on", fmt::format("energies cannot be collected on \"{}\"", options.on),
                     "Use emulator or board.");
  if (options.time) parse_seconds(*options.time, "--time");
  if (options.data && !options.source)
    throw InputError("--data", "only a task has data", "Name the task, or leave this out.");
  if (options.source && (options.input || options.classes))
    throw InputError(options.input ? "--input" : "--classes", "the task decides that",
                     "Leave it out, or leave out the task.");
}

void check_rows_agree(const EnergyData& data, const Board& board, bool measures, const Path& file) {
  const auto has_other_power = [&](const EnergyRow& row) {
    return !row.is_measured && std::abs(board.microjoules(row.cycles) / row.energy_uj - 1) > 1e-6;
  };
  if (!measures && std::ranges::any_of(data.rows, has_other_power))
    throw InputError(file.string(),
                     fmt::format("its rows were emulated at another power than {:g} mW", board.power_mw),
                     "Give another file as --out.");
  if (std::ranges::count(data.rows, !measures, &EnergyRow::is_measured) == 0) return;
  throw InputError(file.string(),
                   fmt::format("it has {} rows, and these would be {}", measures ? "emulated" : "measured",
                               measures ? "measured" : "emulated"),
                   "Check --on, or give another file as --out.");
}

// It collects on other threads, so that this one can report progress and be told to stop.
Collected watched_collection(CollectionJob job, EnergyLog& log, const CollectOptions& options,
                             Notices& notices) {
  const Stopwatch watch;
  const double time_s = options.time ? parse_seconds(*options.time, "--time") : INFINITY;
  std::atomic<int> rows = static_cast<int>(log.data().rows.size());
  Progress progress;
  Notices lines([&](const std::string& line) { progress.trials.push_back(line); });
  job.on_row = [&rows, say = lines.notifier()](const EnergyRow& row, int count) {
    say(fmt::format("row {:<6}{:>3} steps{:>14} MACs{:>10} {}", rows = count, row.graph.size() - 1,
                    with_commas(count_macs(row.graph)), format_microjoules(row.energy_uj),
                    row.is_measured ? "measured" : "emulated"));
  };
  std::packaged_task<Collected(std::stop_token)> collecting([&](const std::stop_token& cancel) {
    job.cancel = cancel;
    return collect_energies(job, log);
  });
  std::future<Collected> collected = collecting.get_future();
  std::jthread worker(std::move(collecting));
  for (bool is_over = false; !is_over;) {
    is_over = collected.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
    const double elapsed_s = watch.seconds();
    progress = {std::min(std::max(elapsed_s / time_s, 1.0 * rows / job.rows), 1.0),
                fmt::format("{:.0f} s, {} of {} rows", elapsed_s, rows, job.rows)};
    notices.deliver();
    lines.deliver();
    if ((options.on_progress && !options.on_progress(progress)) || elapsed_s > time_s) worker.request_stop();
  }
  return collected.get();
}

}  // namespace

Answer collect_energy(const CollectOptions& options) {
  check_collect_options(options);
  Task task = options.source ? load_task(*options.source) : Task{};
  task.data.path = options.data.value_or(task.data.path);
  task.board = options.board.value_or(task.board);
  override_limits(task.limits, options.ram, options.flash, options.latency, std::nullopt);
  // The board's estimator is not loaded, since these rows may be meant to replace it.
  task.uses_estimator = false;
  task.limits.energy_uj.reset();
  override_settings(task.search, {.jobs = options.jobs});
  const Board board = board_of(task);
  const bool measures = options.on == "board";
  if (measures && !board.meter)
    throw InputError(task.board, "the board has no [meter], so its energy cannot be measured",
                     "Add one to a board file of your own: see docs/hardware.md.");
  const std::unique_ptr<Problem> problem = options.source ? load_problem(task) : nullptr;
  ResourceBudget budget = budget_on(board, task.limits);
  budget.latency_s = budget.latency_s.value_or(kDefaultLatencyS);
  ProgramSampler source = problem
                              ? task_sampler(*problem)
                              : freeform_sampler(budget, parse_input_shape(options.input.value_or("32x32x3")),
                                                 options.classes.value_or(10));
  Notices notices(options.on_warning);
  const std::unique_ptr<Device> device = open_device(board, measures, notices.notifier());
  EnergyLog log(options.out, testbed_of(board));
  check_rows_agree(log.data(), board, measures, options.out);
  std::ranges::for_each(log.data().warnings, notices.notifier());
  const Collected collected =
      watched_collection({std::move(source), device.get(), options.rows, options.is_guided, options.seed,
                          task.search.jobs.value_or(available_cores())},
                         log, options, notices);

  const size_t rows = log.data().rows.size();
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : collected.passed_over)
    reasons.push_back(fmt::format("{} {}", count, reason));
  if (collected.is_exhausted && rows == 0)
    throw NothingFits("no program of the space gave a row: " + join(reasons) +
                      "\n  Ease --ram, --flash or --latency, or use a smaller input.");
  const char* origin = measures ? "measured" : "emulated";
  TextTable facts{{"Rows", fmt::format("{} {}, {} of them new, in {}", rows, origin, collected.added,
                                       options.out.string())},
                  {"Board", log.data().testbed.board}};
  if (!reasons.empty()) facts.push_back({"Passed over", join(reasons)});
  if (collected.is_exhausted)
    facts.push_back({"Ended", "hundreds of draws in turn gave no new graph that fits"});
  facts.push_back(
      {"Next", "motesmith energy train " + shell_word(options.out.string()) + " --out board.estimator"});
  return answer({{"file", options.out.string()},
                 {"board", log.data().testbed.board},
                 {"runtime", log.data().testbed.runtime},
                 {"source", origin},
                 {"rows", rows},
                 {"added", collected.added},
                 {"passed_over", collected.passed_over},
                 {"exhausted", collected.is_exhausted}},
                aligned(facts));
}

}  // namespace motesmith::api
