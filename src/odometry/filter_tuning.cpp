#include "odometry/filter_tuning.h"

#include <fmt/core.h>

#include "base/assets.h"
#include "base/cancel.h"
#include "base/error.h"
#include "base/text.h"
#include "compile/interpreter.h"
#include "graph/print.h"
#include "odometry/odometry_head.h"
#include "odometry/path_scoring.h"
#include "rules/filter.h"
#include "rules/params.h"
#include "search/coordinate_descent.h"
#include "windowed/batch_runner.h"

namespace motesmith {
namespace {

constexpr int kNoisesTried = 5, kFilterPasses = 2;
// Tuning replays at most this many results of each pass over the journeys.
constexpr size_t kMostTunedResults = 6000;
// The work of one step of the filter, and of one interpreted multiplication, in multiplications of training.
constexpr double kFilterStepWork = 2e5, kInterpretedWork = 20;

// Runs filters over the motion that the folds' networks gave for each training segment.
class FilterReplay {
 public:
  FilterReplay(const WindowProblem& problem, const Candidate& candidate, const std::vector<Window>& windows,
               const std::stop_token& cancel)
      : problem_(problem),
        candidate_(candidate),
        windows_(windows),

        cancel_(cancel),
        note_(filter_note(problem)),
        motions_(windows.size() * motion_names().size()) {}

  void add_fold(const Fold& fold, const FittedModel& model) {
    const Graph run = whole_program(candidate_, model).entry(kRunEntry).graph;
    std::vector<Window> held_out(fold.held_out.size());
    std::ranges::transform(fold.held_out, held_out.begin(), [&](int row) { return windows_[row]; });
    const auto samples = [&](Window from, int more_rows) {
      return program_input(problem_.data, from, candidate_.window.length + more_rows,
                           problem_.recipe.count_scales());
    };
    const std::vector<float> motions =
        BatchRunner(run, candidate_.window.stride).run(held_out, samples, cancel_)[0];
    const size_t width = motion_names().size();
    for (size_t i = 0; i < held_out.size(); ++i) {
      const int row = fold.held_out[i];
      std::copy_n(&motions[i * width], width, &motions_[row * width]);
      if (windows_[row].offset == 0) stretches_.push_back({folds_, row});
      ++stretches_.back().results;
    }
    work += kInterpretedWork * static_cast<double>(count_work(run) * fold.held_out.size());
    ++folds_;
  }

  // Gives the errors of each fold. A quick run, for tuning, takes only the start of each journey, and with
  // fixes it leaves out the inertial errors.
  std::vector<PathErrors> errors(const rules::RuleGraphs& filter, bool is_quick_run) {
    const Value rows = ops::input("rows", floats({1}));
    const Value counted = rules::count_rows(rows);
    Program program{{{"wait", {{rows}, {counted}, {counted}}}, {"predict", filter.follow}}};
    if (filter.fix) program.entries.push_back({kFixEntry, *filter.fix});
    Interpreter host(compile(program, Placing::first_fit));
    const Table signals =
        filter.signals ? problem_.features->streamed(candidate_, filter.signals, windows_, cancel_) : nullptr;
    std::vector<PathErrors> found(folds_);
    for (Stretch stretch : stretches_) {
      throw_if_cancelled(cancel_);
      if (is_quick_run)
        stretch.results = static_cast<int>(
            (stretch.results * std::min(kMostTunedResults, windows_.size()) - 1) / windows_.size() + 1);
      const Segment& segment = problem_.data.segments[windows_[stretch.first].segment];
      const std::vector<TimedFix> fixes = fixes_in(problem_.data, segment, note_);
      if (!is_quick_run || !is_fused())
        found[stretch.fold].add_inertial(problem_.data, segment, trajectory(host, stretch, signals, {}),
                                         note_.span_s);
      if (!fixes.empty())
        found[stretch.fold].add_fused(problem_.data, segment, trajectory(host, stretch, signals, fixes));
    }
    return found;
  }

  bool is_fused() const { return problem_.data.imu->has_fixes && !note_.measured.empty(); }

  double work = 0;

 private:
  struct Stretch {
    int fold, first, results = 0;
  };

  Trajectory trajectory(Interpreter& host, const Stretch& stretch, const Table& signals,
                        const std::vector<TimedFix>& fixes) {
    std::vector<float> results;
    int pushed = 0;
    const auto wait_until = [&](int samples) {
      const auto rows = static_cast<float>(samples - std::exchange(pushed, samples));
      host.call("wait", &rows);
    };
    host.reset();
    auto fix = fixes.begin();
    for (int row = stretch.first; row < stretch.first + stretch.results; ++row) {
      const int due = windows_[row].offset + candidate_.window.length;
      for (; fix != fixes.end() && fix->after < due; ++fix, work += kFilterStepWork) {
        wait_until(fix->after);
        host.call(kFixEntry, fix->values.data());
      }
      wait_until(due);
      const std::array<const void*, 2> inputs{
          &motions_[row * motion_names().size()],
          signals ? signals->data() + row * (signals->size() / windows_.size()) : nullptr};
      host.call("predict", std::span(inputs).first(signals ? 2 : 1));
      std::ranges::copy(host.floats(), std::back_inserter(results));
    }
    work += kFilterStepWork * stretch.results;
    return {results, note_, candidate_.window, {}};
  }

  const WindowProblem& problem_;
  const Candidate& candidate_;
  const std::vector<Window>& windows_;

  const std::stop_token& cancel_;
  FilterNote note_;
  std::vector<float> motions_;
  std::vector<Stretch> stretches_;
  int folds_ = 0;
};

PathErrors pooled_errors(const std::vector<PathErrors>& parts) {
  PathErrors all;
  for (const PathErrors& part : parts) all += part;
  return all;
}

// A hash of all that the filter's means depend on. With no fixes, two filters with one hash have the same
// score.
uint64_t means_fingerprint(const rules::RuleGraphs& filter) {
  const std::vector<Value> order = schedule(filter.follow);
  const auto predict = std::ranges::find(order, &ops::kKalmanPredict, &Node::op);
  Graph means{{}, {(*predict)->inputs[1]}};
  if (filter.signals) means.outputs.push_back(filter.signals);
  return fingerprint(means);
}

}  // namespace

FilterNote filter_note(const WindowProblem& problem) {
  const rules::Script& script = problem.recipe.rule_set().script();
  const JourneyOptions& options = problem.task.data.journey;
  FilterNote note{.states = script.names_of(rules::Statement::Kind::state),
                  .measured = rules::measured_names(script),
                  .span_s = problem.task.span_s};
  if (!problem.data.imu->has_fixes) return note;
  note.fixes = options.simulated_period_s == 0
                   ? "as recorded"
                   : fmt::format("simulated from the truth, every {:g} s with {:g} m of noise on each axis",
                                 options.simulated_period_s, options.simulated_noise_m);
  return note;
}

Postprocessing filter_at(const WindowProblem& problem, const Candidate& candidate, const Point& values) {
  const RuleSet& rule_set = problem.recipe.rule_set();
  const rules::Translation rules =
      rule_set.translated(rule_set.script(), values, candidate.features.inputs[0], candidate.period_s);
  return {rules::filter_of(
              rules, {real_at(values, "model.outlier_gate"), integer_at(values, "model.outlier_patience")},
              problem.data.rate_hz),
          rules.script().source.text,
          {rules::count_rows(rules::literal(1).value)}};
}

Postprocessing tuned_filter(const WindowProblem& problem, const ValidatedTrial& validated) {
  const Candidate& candidate = validated.candidate;
  FilterReplay replay(problem, candidate, validated.windows, validated.cancel);
  for (size_t fold = 0; fold < validated.folds.size(); ++fold)
    replay.add_fold(validated.folds[fold], validated.models[fold]);
  const RuleSet& rule_set = problem.recipe.rule_set();
  const std::vector<Parameter> parameters = rule_set.tuned_parameters(rule_set.script());
  Point values = candidate.point;
  values.merge(rule_set.default_values(rule_set.script()));
  std::map<uint64_t, double> merits;
  values = coordinate_descent(parameters, values, kNoisesTried, kFilterPasses, [&](const Point& tried) {
    const rules::RuleGraphs filter = filter_at(problem, candidate, tried).graphs;
    const auto [known, is_new] =
        merits.try_emplace(replay.is_fused() ? merits.size() : means_fingerprint(filter));
    if (!is_new) return known->second;
    const PathErrors errors = pooled_errors(replay.errors(filter, true));
    return known->second = replay.is_fused() ? errors.likelihood() : errors.measures()[kPathMetric];
  });

  Postprocessing fitted = filter_at(problem, candidate, values);
  const std::vector<PathErrors> by_fold = replay.errors(fitted.graphs, false);
  for (const PathErrors& errors : by_fold) fitted.fold_scores.push_back(errors.measures()[kPathMetric]);
  fitted.measures = pooled_errors(by_fold).measures();
  const Point written = rules::values_of(rules::with_values(rule_set.script(), values));
  for (const Parameter& parameter : parameters)
    fitted.tuned[parameter.name] =
        real_at(written.contains(parameter.name) ? written : values, parameter.name);
  fitted.work = replay.work;
  return fitted;
}

rules::Script with_default_filter(rules::Script script, bool has_fixes) {
  if (!script.names_of(rules::Statement::Kind::state).empty()) return script;
  const auto add = [&](const std::string& name) {
    script = rules::with_more(script, {name, std::string(assets().at("src/odometry/" + name))});
  };
  add("odometry.rules");
  if (has_fixes) add("gps.rules");
  return script;
}

}  // namespace motesmith
