#include "windowed/window_problem.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/inspect.h"
#include "data/load.h"
#include "problem/identity_details.h"
#include "problem/program_goal.h"
#include "rules/params.h"
#include "search/axis.h"
#include "task/domain.h"
#include "task/reading.h"
#include "windowed/affordable_starts.h"
#include "windowed/batch_runner.h"
#include "windowed/constraints/constraint_notes.h"
#include "windowed/constraints/robustness.h"
#include "windowed/ensemble.h"
#include "windowed/quiet_check.h"
#include "windowed/training/feature_cache.h"
#include "windowed/training/sentinels.h"
#include "windowed/training/window_training.h"
#include "windowed/window_test.h"

namespace motesmith {
namespace {

Task with_strategy_defaults(Task task, const HeadTraits& head) {
  const StrategyTraits& strategy = traits_of(task.search.strategy);
  const auto set_default = [&](const char* name, const Domain& domain) {
    return task.overrides.try_emplace(name, Override{domain, "search.strategy"}).second;
  };
  if (strategy.varies_batch_size) set_default("training.batch_size", integers({32, 64, 128}));
  // That is muNAS's space, which has no one-class models.
  if (strategy.morphs_networks && !head.is_one_class && set_default("model.backbone", words({"freeform"})))
    set_default("model.sparsity", RealRange{0, 0.8});
  return task;
}

// True if the training data has no anomalies. That must hold for all lengths of window or for none, so that
// every trial is validated alike.
bool lacks_anomalies(const Task& task, const OutputHead& head, const Dataset& data,
                     const std::vector<WindowShape>& shapes) {
  if (!head.traits.is_one_class) return false;
  const auto lacks = [&](const WindowShape& shape) {
    return std::ranges::count(head.truths(data, cut_windows(data, shape, Split::train), shape.length).labels,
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

WindowProblem::WindowProblem(Task given, const KindHandler& kind, std::unique_ptr<OutputHead> own_head,
                             std::unique_ptr<Postprocessor> after)
    : Problem(with_strategy_defaults(std::move(given), own_head->traits), kind),
      head(std::move(own_head)),
      postprocessor(std::move(after)),
      data(head->load(task, task.data_within(limits.ram_bytes))),
      shapes(window_shapes(task.data, data)),
      unlabelled(unlabelled_data(task, data, shapes)),
      makes_faults(lacks_anomalies(task, *head, data, shapes)),
      recipe(task, data, shapes,
             task.fixed_point.value_or(!board.has_fpu) ? Arithmetic::fixed : Arithmetic::floating, *head,
             *postprocessor, {limits.ram_bytes, limits.flash_bytes}),
      attack_options(attack_options_of(task, data)),
      features(std::make_unique<FeatureCache>(*this)) {
  if (task.block > 1 && !counts_state()) {
    throw InputError("target.block", "this program is given whole windows, and no samples are pushed",
                     can_stream() ? "Remove it, or target.streaming = false." : "Remove it.");
  }
  check_count_range(unlabelled, recipe.count_scales());
  check_count_range(data, recipe.count_scales());
  check_starts(task.search, recipe.space());
  goal = program_goal(task, budget_for(std::ranges::max(shapes, {}, &WindowShape::stride).stride,
                                       data.rate_hz, counts_state()));
  postprocessor->check(*this);
}

WindowProblem::~WindowProblem() = default;

Setup WindowProblem::setup() const {
  std::vector<int> strides(shapes.size());
  std::ranges::transform(shapes, strides.begin(), &WindowShape::stride);
  Setup made = common_setup(data.hash, counts_state());
  made.identity.insert({{"the windows' stride", fmt::format("{}", fmt::join(strides, ", "))},
                        {"data.window", to_string(recipe.space().parameters.front().domain)},
                        {"target.streaming", counts_state() ? "true" : "false"},
                        {"target.input_scale", fmt::format("{}", task.input_scale)}});
  if (can_stream() && !counts_state()) made.identity[kCostSpan] = "one call of model_run";
  if (recipe.front_end().arithmetic == Arithmetic::fixed) made.identity["target.fixed_point"] = "true";
  // Sound has integer spectrograms on every board, unless the task says otherwise.
  if (data.medium == Medium::audio && task.fixed_point == false)
    made.identity["target.fixed_point"] = "false";
  if (task.threshold_share)
    made.identity["the threshold's share"] = fmt::format("{:g}", *task.threshold_share);
  if (!task.rules.text.empty()) made.identity[kRulesHash] = hash_digits(hash_of(task.rules));
  if (!task.data.unlabelled.empty()) made.identity[kUnlabelledHash] = hash_digits(unlabelled.hash);
  ProgramSetup& program = *made.program;
  program.split_method = data.split_method;
  program.reading = reading_to_toml(prediction_options(task.data, data));
  program.rate_hz = data.rate_hz;
  program.channels = data.channels;
  program.units = data.recordings[0].units;
  program.count_scales = recipe.count_scales();
  program.labels = head->output_names(task, data);
  program.output_offsets = data.target_offsets;
  program.constraints = constraint_notes(task);
  for (size_t i = 0; i < program.constraints.size(); ++i)
    made.identity[fmt::format("constraint {}", i + 1)] = program.constraints[i].text;
  if (recipe.constraints().decision().diagram) program.details["decodes"] = true;
  head->describe(*this, program);
  postprocessor->describe(*this, made);
  return made;
}

IdentityDetails WindowProblem::identity_details() const {
  return {{kDataHash, details_of(data)},
          {kUnlabelledHash, details_of(unlabelled)},
          {kBoardHash, details_of(board)},
          {kRulesHash, details_of(task.rules)}};
}

std::vector<std::string> WindowProblem::warnings() const {
  std::vector<std::string> all = inspect(data, shapes).warnings;
  for (const std::string& warning : unlabelled.warnings) all.push_back("data.unlabelled: " + warning);
  if (const std::string left_out = sentinel_warning(*this, shapes[0]); !left_out.empty())
    all.push_back(left_out);
  std::ranges::copy(postprocessor->warnings(*this), std::back_inserter(all));
  return all;
}

std::vector<InputRange> WindowProblem::input_ranges() const {
  // A one-class model is there for what lies beyond the training data.
  if (recipe.front_end().traits.is_bounded || head->traits.is_one_class) return {};
  return input_ranges_of(data);
}

std::vector<Point> WindowProblem::starts(double work_limit) const {
  return ordered_starts(*this, work_limit);
}

Point WindowProblem::affordable(const Point& start, double work_limit) const {
  return affordable_start(*this, start, work_limit);
}

bool WindowProblem::has_ensembles() const { return allows_ensembles(*this); }

std::vector<int> WindowProblem::ensemble_of(const std::vector<Member>& contenders) const {
  return choose_members(*this, contenders);
}

Program WindowProblem::averaged(const std::vector<Member>& members, Trial& trial) const {
  return ensemble_program(*this, members, trial);
}

bool WindowProblem::seems_to_fit(const Point& point) const {
  return fits_by_proxies(*this, candidate_at(point));
}

ResourceBudget WindowProblem::budget_at(const Point& point) const {
  return budget_for(recipe.shape_at(point).stride, data.rate_hz, counts_state());
}

std::unique_ptr<Training> WindowProblem::begin_training(const Point& point) const {
  return window_training(*this, point);
}

MeasurementJob WindowProblem::measurement_job(const Point& point, const Program& program) const {
  const WindowShape shape = recipe.shape_at(point);
  MeasurementJob job = job_for(point, program);
  job.window =
      program_input(data, cut_windows(data, shape, Split::train).at(0), shape.length, recipe.count_scales());
  job.workload = workload_of(program, job.window);
  return job;
}

std::string WindowProblem::objection(const Point& point, const Program& program) const {
  return quiet_objection(*this, program, recipe.shape_at(point));
}

size_t WindowProblem::test_runs() const {
  const size_t windows = cut_windows(data, shapes[0], Split::test).size();
  // A step of an attack runs in floats, forward and backward.
  // A mixed stream slides, and so costs about as much as twice the windows that tile it.
  size_t mixed = 0;
  for (const Segment& stream : data.streams)
    mixed += data.mixing && stream.test ? 2 * stream.rows / shapes[0].length : 0;
  return mixed + windows * (postprocessor->tests_streams(*this) ? 2 : 1) +
         (task.constraints.attack ? std::min(windows, kMostAttackedTests) * (attack_options.steps + 2) : 0);
}

// An attack runs on one core, and some streams are much longer than others.
int WindowProblem::test_cores() const {
  constexpr int kMostCores = 4;
  return task.constraints.attack ? 1 : std::min(cores(), kMostCores);
}

TestRun WindowProblem::test(const Deployment& deployment, int64_t device_runs) const {
  return test_windowed(*this, deployment, device_runs);
}

std::vector<rules::Translation> rules_at_extremes(const WindowProblem& problem) {
  const RuleSet& rule_set = problem.recipe.rule_set();
  if (rule_set.script().statements.empty()) return {};
  std::vector<rules::Translation> both;
  for (const double end : {0.0, 1.0}) {
    Point point = problem.recipe.starts().at(0);
    for (const Parameter& parameter : rules::parameters_of(rule_set.script()))
      point[parameter.name] = Axis(parameter.domain).at(end);
    const Candidate candidate = problem.recipe.build(point, 0);
    both.push_back(
        rule_set.translated(rule_set.script(), point, candidate.features.inputs[0], candidate.period_s));
  }
  return both;
}

std::vector<float> run_windows(const Program& program, const WindowProblem& problem,
                               std::span<const Segment> segments, std::span<const Window> windows,
                               int length) {
  const BatchRunner runner(program);
  const auto samples = [&](Window from, int more_rows) {
    return program_input(problem.data, segments[from.segment], from.offset, length + more_rows,
                         problem.recipe.count_scales());
  };
  std::vector<std::vector<float>> parts(std::min<size_t>(problem.cores(), windows.size()));
  in_parallel(static_cast<int>(parts.size()), static_cast<int>(parts.size()), [&](int part) {
    const size_t first = part * windows.size() / parts.size(),
                 end = (part + 1) * windows.size() / parts.size();
    parts[part] = runner.run(windows.subspan(first, end - first), samples)[0];
  });
  std::vector<float> outputs;
  for (const std::vector<float>& part : parts) outputs.insert(outputs.end(), part.begin(), part.end());
  return outputs;
}

}  // namespace motesmith
