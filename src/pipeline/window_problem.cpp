#include "pipeline/window_problem.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "compile/interpreter.h"
#include "data/inspect.h"
#include "data/load.h"
#include "pipeline/budget.h"
#include "pipeline/constraint_notes.h"
#include "pipeline/constraint_scoring.h"
#include "pipeline/event_scoring.h"
#include "pipeline/findings.h"
#include "pipeline/navigation.h"
#include "pipeline/particulars.h"
#include "pipeline/path_scoring.h"
#include "pipeline/program_goal.h"
#include "pipeline/robustness.h"
#include "pipeline/scoring.h"
#include "pipeline/sentinels.h"
#include "recipes/overrides.h"
#include "task/reading.h"

namespace motesmith {
namespace {

// Evolution brings muNAS's space, and the tuner needs a batch size that it can raise.
Task with_strategy_defaults(Task task) {
  const std::string& strategy = task.search.strategy.name;
  if (strategy == "tuner")
    task.overrides.try_emplace("training.batch_size", Override{integers({32, 64, 128}), "search.strategy"});
  if (strategy == "evolution" && task.data.kind != Kind::anomaly &&
      task.overrides.try_emplace("model.backbone", Override{words({"freeform"}), "search.strategy"}).second)
    task.overrides.try_emplace("model.sparsity", Override{RealRange{0, 0.8}, "search.strategy"});

  return task;
}

// Every trial must be validated alike, whatever its window.
bool lacks_anomalies(const Task& task, const Dataset& data, const std::vector<WindowShape>& shapes) {
  if (data.kind != Kind::anomaly) return false;
  const auto lacks = [&](const WindowShape& shape) {
    return std::ranges::count(truths_of(data, cut_windows(data, shape, Split::train), shape.length).labels,
                              1) == 0;
  };
  const auto without = std::ranges::find_if(shapes, lacks);
  if (without != shapes.end() && !std::ranges::all_of(shapes, lacks)) {
    throw InputError(
        task.data.place("data.window"),
        fmt::format(
            "no anomalous training recording has {} rows, so that window cannot be compared with the others",
            without->length),
        "Remove it from the list.");
  }
  return without != shapes.end();
}

Dataset unlabelled_data(const Task& task, const Dataset& data, const std::vector<WindowShape>& shapes) {
  Dataset unlabelled = load_unlabelled(task.data, data);
  if (task.data.unlabelled.empty()) return unlabelled;
  const std::string place = task.data.place("data.unlabelled");
  const auto learns = [&](const RuleConstraint& rule) { return is_trained_for(task, rule.name); };
  if (task.constraints.unknown != UnknownBy::woods && std::ranges::none_of(task.constraints.rules, learns))
    throw InputError(place, "nothing learns from them",
                     R"(Add a [[constraint]] with a rule or with unknown = "woods", or remove this.)");
  const WindowShape longest = std::ranges::max(shapes, {}, &WindowShape::length);
  if (cut_windows(unlabelled, longest, Split::train).empty())
    throw InputError(place,
                     fmt::format("they have no window of {} rows outside the test groups", longest.length),
                     "Add longer recordings, or those of other groups.");
  return unlabelled;
}

}  // namespace

WindowProblem::WindowProblem(Task given)
    : Problem(with_strategy_defaults(std::move(given))),
      data(load_dataset(task.data_within(limits.ram_bytes))),
      shapes(window_shapes(task.data, data)),
      unlabelled(unlabelled_data(task, data, shapes)),
      makes_faults(lacks_anomalies(task, data, shapes)),
      recipe(task, data, shapes,
             task.fixed_point.value_or(!board.has_fpu) ? Arithmetic::fixed : Arithmetic::floating),
      threat(threat_of(task, data)) {
  if (task.block > 1 && !counts_state()) {
    throw InputError("target.block", "this program is given whole windows, and no samples are pushed",
                     can_stream() ? "Remove it, or target.streaming = false." : "Remove it.");
  }
  check_count_range(unlabelled, recipe.count_scales());
  check_count_range(data, recipe.count_scales());
  check_starts(task.search, recipe.space());
  goal = program_goal(task, allowance(std::ranges::max(shapes, {}, &WindowShape::stride).stride));
  check_rules(*this);
  if (data.imu) check_filter(*this);
}

Allowance WindowProblem::allowance(int stride) const {
  return allowance_for(stride, data.rate_hz, counts_state());
}

Allowance WindowProblem::allowance_at(const Point& point) const {
  return allowance(std::ranges::find(shapes, integer_at(point, "data.window"), &WindowShape::length)->stride);
}

Program WindowProblem::untrained(const Point& point) const {
  const Candidate candidate = candidate_for(*this, point);
  return trial_program(candidate, untrained_head(candidate), {}, starting_reasoning(*this, candidate, point));
}

Specimen WindowProblem::specimen(const Point& point, const Program& program) const {
  const WindowShape shape =
      *std::ranges::find(shapes, integer_at(point, "data.window"), &WindowShape::length);
  const Allowance allowed = allowance(shape.stride);
  Specimen made{allowed, for_device(program, allowed.ram_bytes, allowed.counts_state),
                export_options(setup(), program, shape.stride)};
  made.window =
      program_input(data, cut_windows(data, shape, Split::train).at(0), shape.length, recipe.count_scales());
  made.workload = workload_of(program, made.window);
  return made;
}

Setup WindowProblem::setup() const {
  std::vector<int> strides(shapes.size());
  std::ranges::transform(shapes, strides.begin(), &WindowShape::stride);
  Setup made = common_setup(data.hash, counts_state());
  made.identity.insert({{"the windows' stride", fmt::format("{}", fmt::join(strides, ", "))},
                        {"data.window", to_string(recipe.space().parameters.front().domain)},
                        {"target.streaming", counts_state() ? "true" : "false"},
                        {"target.input_scale", fmt::format("{}", task.input_scale)}});
  if (can_stream() && !counts_state()) made.identity[kCostSpan] = "one call of model_run";
  if (recipe.arithmetic() == Arithmetic::fixed) made.identity["target.fixed_point"] = "true";
  if (task.threshold_share)
    made.identity["the threshold's share"] = fmt::format("{:g}", *task.threshold_share);
  if (!task.rules.text.empty()) made.identity[kRulesHash] = hash_digits(hash_of(task.rules));
  made.split_method = data.split_method;
  made.channels = data.channels;
  made.labels = data.kind == Kind::anomaly ? std::vector<std::string>{kNormalLabel, "anomaly"}
                                           : output_names(task, data);
  made.constraints = constraint_notes(task);
  made.decodes = recipe.constraints().decision().diagram != nullptr;
  for (size_t i = 0; i < made.constraints.size(); ++i)
    made.identity[fmt::format("constraint {}", i + 1)] = made.constraints[i].text;
  if (!task.data.unlabelled.empty()) made.identity[kUnlabelledHash] = hash_digits(unlabelled.hash);
  made.rate_hz = data.rate_hz;
  made.units = data.recordings[0].units;
  made.reading = reading_to_toml(prediction_options(task.data, data));
  made.output_offsets = data.target_offsets;
  made.count_scales = recipe.count_scales();
  made.answers_unknown = data.kind == Kind::classify && task.threshold_share;
  made.makes_faults = makes_faults;
  if (data.imu) {
    made.filter = filter_note(*this);
    made.identity["objective.span"] = fmt::format("{:g} s", task.span_s);
  }
  return made;
}

Particulars WindowProblem::particulars() const {
  return {{kDataHash, particulars_of(data)},
          {kUnlabelledHash, particulars_of(unlabelled)},
          {kBoardHash, particulars_of(board)},
          {kRulesHash, particulars_of(task.rules)}};
}

std::vector<std::string> WindowProblem::warnings() const {
  std::vector<std::string> all = inspect(data, shapes).warnings;
  for (const std::string& warning : unlabelled.warnings) all.push_back("data.unlabelled: " + warning);
  if (const std::string left_out = sentinel_warning(data, shapes[0]); !left_out.empty())
    all.push_back(left_out);
  const Rulebook& rules = recipe.rulebook();
  if (data.events.empty() && !data.imu && !rules.tuned_parameters(rules.script()).empty())
    all.emplace_back(
        "with no rules.events, nothing scores the rules, so the params of their outputs keep their first "
        "values");
  return all;
}

Campaign WindowProblem::campaign(Device* device, int jobs) const {
  const auto workshop = std::make_shared<Workshop>(*this, device);
  Campaign made{.space = recipe.space(), .most_work = trial_work_limit(*this, jobs)};
  made.starts = fitted_starts(*this, made.most_work);
  made.has_finals = goal.weighs(kScore) && !task.overrides.contains("training.epochs");
  made.fits = [this, workshop](const Point& point) {
    return seems_to_fit(*this, candidate_for(*this, point)) && fits_untrained(*this, point, *workshop);
  };
  made.evaluate = [this, workshop](const TrialSpec& spec, const std::stop_token& cancel) {
    return evaluate(*this, spec, *workshop, cancel);
  };
  made.help = [workshop] { workshop->chores.help(); };
  return made;
}

size_t WindowProblem::test_runs() const {
  const size_t windows = cut_windows(data, shapes[0], Split::test).size();
  // A step of an attack is in floats, and goes both ways.
  return windows * (data.events.empty() && !data.imu ? 1 : 2) +
         (task.constraints.attack ? std::min(windows, kMostAttackedTests) * (threat.steps + 2) : 0);
}

Verdict WindowProblem::test_windows(const Shipment& shipment, const std::vector<Window>& windows) const {
  const int length = shipment.window.length;
  const Outcomes outcomes{data.kind, run_windows(shipment.program, *this, data.segments, windows, length),
                          truths_of(data, windows, length)};
  Verdict verdict{static_cast<int>(windows.size()), figures_of(outcomes, data, windows),
                  confusion_of(outcomes, setup().labels.size())};
  verdict.findings = findings_of(outcomes, data, windows, setup().labels);
  if (!data.events.empty()) test_events(*this, shipment, verdict);
  verdict.figures.merge(constraint_figures(*this, shipment, windows, outcomes));
  return verdict;
}

Examination WindowProblem::examine(const Shipment& shipment, int64_t device_runs) const {
  const auto [length, stride] = shipment.window;
  const std::vector<Window> windows = scorable_test_windows(data, shipment.window);
  const auto input_of = [&](Window window, int rows) {
    return program_input(data, window, rows, recipe.count_scales());
  };
  Examination found{data.imu ? test_journeys(*this, shipment) : test_windows(shipment, windows)};

  // Rules show only in a stream, which then gets half of the device's time.
  const bool follows = shipment.program.has(kFollowEntry);
  const int64_t count = std::min(follows ? (device_runs + 1) / 2 : device_runs, std::ssize(windows));
  for (int64_t i = 0; i < count; ++i)
    found.workload.windows.push_back(input_of(windows[i * windows.size() / count], length));
  found.verdict.device_windows = static_cast<int>(count);
  if (!shipment.program.has(kPushEntry)) return found;
  std::vector<Segment> streams = data.streams;
  std::erase_if(streams, [](const Segment& stream) { return !stream.test; });
  const Segment longest = follows && !streams.empty() ? std::ranges::max(streams, {}, &Segment::rows)
                                                      : data.segments[windows[0].segment];
  // At least a second result, by which time the ring has wrapped.
  const auto rows = std::min<int64_t>(longest.rows, length + stride * (follows ? count : 1));
  found.workload.stream = program_input(data, longest, 0, static_cast<int>(rows), recipe.count_scales());
  if (data.imu)
    found.workload.fixes =
        fixes_in(data, {longest.recording, longest.first_row, static_cast<int>(rows)}, filter_note(*this));
  return found;
}

std::vector<float> run_windows(const Program& program, const WindowProblem& problem,
                               std::span<const Segment> segments, std::span<const Window> windows,
                               int length) {
  Interpreter host(compile(program));
  std::vector<float> outputs;
  for (const Window& window : windows) {
    host.call(kRunEntry, program_input(problem.data, segments[window.segment], window.offset, length,
                                       problem.recipe.count_scales())
                             .data());
    std::ranges::copy(host.floats(), std::back_inserter(outputs));
  }
  return outputs;
}

}  // namespace motesmith
