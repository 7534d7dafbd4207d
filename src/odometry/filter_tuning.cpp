#include "odometry/filter_tuning.h"

#include <fmt/core.h>
#include <numeric>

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
#include "search/least_squares.h"
#include "windowed/batch_runner.h"

namespace motesmith {
namespace {

constexpr int kTuningSteps = 6;
// Tuning replays about this many results of the journeys with fixes, and as many of those without.
constexpr int kMostTunedResults = 6000;
// Thinned fixes are few, so tuning takes them from several starts.
constexpr int kMostPhases = 4;
// Errors last, so a path gives one independent error in about this long.
constexpr double kIndependentS = 10;
// A param's default is trusted to within this share of its range.
constexpr double kDefaultSpread = 0.3;
// The error counts for this many times as much as it does in the likelihood, since it is the score.
constexpr double kErrorWeight = 3;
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
        width_(motion_names(problem.data.imu->magnetometer.has_value()).size()),
        motions_(windows.size() * width_) {}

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
    for (size_t i = 0; i < held_out.size(); ++i) {
      const int row = fold.held_out[i];
      std::copy_n(&motions[i * width_], width_, &motions_[row * width_]);
      if (windows_[row].offset == 0) stretches_.push_back({folds_, row});
      ++stretches_.back().results;
    }
    work += kInterpretedWork * static_cast<double>(count_work(run) * fold.held_out.size());
    ++folds_;
  }

  // Gives the errors of each fold.
  std::vector<PathErrors> errors(const rules::RuleGraphs& filter) {
    Interpreter host = interpreter_of(filter);
    const Table signals = signals_of(filter);
    std::vector<PathErrors> found(folds_);
    for (const Stretch& stretch : stretches_) {
      PathErrors journey = inertial_errors(host, stretch, signals);
      add_fused(host, stretch, signals, 0, journey);
      found[stretch.fold] += journey;
    }
    return found;
  }

  struct Sample {
    PathErrors errors;
    int results = 0, phases = 1;
  };

  // Replays the start of each journey that has fixes, or of each that has none.
  Sample tuning_errors(const rules::RuleGraphs& filter, bool with_fixes) {
    std::vector<Stretch> chosen = stretches_;
    std::erase_if(chosen, [&](const Stretch& stretch) { return has_fixes(stretch) != with_fixes; });
    if (chosen.empty()) return {};
    int64_t all = 0;
    for (const Stretch& stretch : chosen) all += stretch.results;
    const Extent every = problem_.task.data.journey.fixes_every;
    Sample sample;
    if (with_fixes && (every.rows > 1 || every.seconds > 0))
      sample.phases = static_cast<int>(std::clamp<int64_t>(2 * kMostTunedResults / all, 1, kMostPhases));
    Interpreter host = interpreter_of(filter);
    const Table signals = signals_of(filter);
    for (Stretch stretch : chosen) {
      stretch.results =
          static_cast<int>((stretch.results * std::min<int64_t>(kMostTunedResults, all) - 1) / all + 1);
      sample.results += stretch.results;
      if (!with_fixes) sample.errors += inertial_errors(host, stretch, signals);
      for (int phase = 0; with_fixes && phase < sample.phases; ++phase) {
        PathErrors journey;
        add_fused(host, stretch, signals, static_cast<double>(phase) / sample.phases, journey);
        sample.errors += journey;
      }
    }
    return sample;
  }

  double work = 0;

 private:
  struct Stretch {
    int fold, first, results = 0;
  };

  const Segment& segment_of(const Stretch& stretch) const {
    return problem_.data.segments[windows_[stretch.first].segment];
  }

  bool has_fixes(const Stretch& stretch) const {
    return !note_.measured.empty() &&
           !problem_.data.recordings[segment_of(stretch).recording].journey.fixes.empty();
  }

  static Interpreter interpreter_of(const rules::RuleGraphs& filter) {
    const Value rows = ops::input("rows", floats({1}));
    const Value counted = rules::count_rows(rows);
    Program program{{{"wait", {{rows}, {counted}, {counted}}}, {"predict", filter.follow}}};
    if (filter.fix) program.entries.push_back({kFixEntry, *filter.fix});
    return Interpreter(compile(program, Placing::first_fit));
  }

  Table signals_of(const rules::RuleGraphs& filter) const {
    return filter.signals ? problem_.features->streamed(candidate_, filter.signals, windows_, cancel_)
                          : nullptr;
  }

  PathErrors inertial_errors(Interpreter& host, const Stretch& stretch, const Table& signals) {
    PathErrors errors;
    errors.add_inertial(problem_.data, segment_of(stretch), trajectory(host, stretch, signals, {}),
                        note_.span_s);
    return errors;
  }

  void add_fused(Interpreter& host, const Stretch& stretch, const Table& signals, double phase,
                 PathErrors& journey) {
    if (!has_fixes(stretch)) return;
    const Segment& segment = segment_of(stretch);
    const std::vector<Fix> fixes =
        fixes_of(problem_.data, segment, problem_.task.data.journey.fixes_every, phase);
    journey.add_fused(problem_.data, segment, fixes,
                      trajectory(host, stretch, signals, timed_fixes(fixes, segment, note_)));
  }

  Trajectory trajectory(Interpreter& host, const Stretch& stretch, const Table& signals,
                        const std::vector<TimedFix>& fixes) {
    throw_if_cancelled(cancel_);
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
          &motions_[row * width_],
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
  size_t width_;
  std::vector<float> motions_;
  std::vector<Stretch> stretches_;
  int folds_ = 0;
};

PathErrors pooled_errors(const std::vector<PathErrors>& parts) {
  PathErrors all;
  for (const PathErrors& part : parts) all += part;
  return all;
}

// Gives residuals whose squares sum to a cost in the units of a log-likelihood. It is of the errors, as
// shares of the first that it sees, and of how well the covariances predict them.
class TuningCost {
 public:
  TuningCost(FilterReplay& replay, double period_s) : replay_(replay), weight_(period_s / kIndependentS) {}

  std::vector<double> residuals(const rules::RuleGraphs& filter) {
    const auto [known, is_new] = inertial_.try_emplace(means_fingerprint(filter));
    if (is_new) known->second = replay_.tuning_errors(filter, false);
    const Sample fused = replay_.tuning_errors(filter, true);
    std::vector<double> all;
    add(known->second, first_squares_[0], all);
    add(fused, first_squares_[1], all);
    return all;
  }

 private:
  using Sample = FilterReplay::Sample;

  // A hash of all that the filter's means depend on. With no fixes, two filters with one hash have the same
  // path.
  static uint64_t means_fingerprint(const rules::RuleGraphs& filter) {
    const std::vector<Value> order = schedule(filter.follow);
    const auto predict = std::ranges::find(order, &ops::kKalmanPredict, &Node::op);
    Graph means{{}, {(*predict)->inputs[1]}};
    if (filter.signals) means.outputs.push_back(filter.signals);
    return fingerprint(means);
  }

  void add(const Sample& sample, double& first_squares, std::vector<double>& all) const {
    const std::vector<double>& offsets = sample.errors.offsets;
    if (first_squares == 0)
      first_squares = std::inner_product(offsets.begin(), offsets.end(), offsets.begin(), 1e-12);
    const double offset_gain = std::sqrt(2 * kErrorWeight * weight_ * sample.results / first_squares);
    for (const double offset : offsets) all.push_back(offset_gain * offset);
    for (const double surprise : sample.errors.surprises)
      all.push_back(std::sqrt(weight_ / sample.phases) * surprise);
  }

  FilterReplay& replay_;
  double weight_;
  std::map<uint64_t, Sample> inertial_;
  std::array<double, 2> first_squares_{};
};

}  // namespace

FilterNote filter_note(const WindowProblem& problem) {
  const rules::Script& script = problem.recipe.rule_set().script();
  const JourneyOptions& options = problem.task.data.journey;
  FilterNote note{.states = script.names_of(rules::Statement::Kind::state),
                  .measured = rules::measured_names(script),
                  .span_s = problem.task.span_s,
                  .takes_accuracy = problem.data.imu->usual_accuracy > 0};
  if (!problem.data.imu->has_fixes) return note;
  note.fixes = options.simulated_period_s == 0
                   ? "as recorded"
                   : fmt::format("simulated from the truth, every {:g} s with {:g} m of noise on each axis",
                                 options.simulated_period_s, options.simulated_noise_m);
  if (options.fixes_every.rows > 1)
    note.fixes += fmt::format(", thinned to one in {}", options.fixes_every.rows);
  if (options.fixes_every.seconds > 0)
    note.fixes += fmt::format(", thinned to one in {:g} s", options.fixes_every.seconds);
  return note;
}

Postprocessing filter_at(const WindowProblem& problem, const Candidate& candidate, const Point& values) {
  const RuleSet& rule_set = problem.recipe.rule_set();
  const rules::Translation rules =
      rule_set.translated(rule_set.script(), values, candidate.features.inputs[0], candidate.period_s);
  return {rules::filter_of(rules, {.gate = {real_at(values, "model.outlier_gate"),
                                            integer_at(values, "model.outlier_patience")},
                                   .rate_hz = problem.data.rate_hz,
                                   .stride = candidate.window.stride,
                                   .usual_accuracy = problem.data.imu->usual_accuracy}),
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
  TuningCost cost(replay, candidate.period_s);
  values = least_squares(parameters, values, kTuningSteps, kDefaultSpread, [&](const Point& tried) {
    return cost.residuals(filter_at(problem, candidate, tried).graphs);
  });

  Postprocessing fitted = filter_at(problem, candidate, values);
  const std::vector<PathErrors> by_fold = replay.errors(fitted.graphs);
  for (const PathErrors& errors : by_fold) fitted.fold_scores.push_back(errors.measures()[kPathMetric]);
  fitted.measures = pooled_errors(by_fold).measures();
  const Point written = rules::values_of(rules::with_values(rule_set.script(), values));
  for (const Parameter& parameter : parameters)
    fitted.tuned[parameter.name] =
        real_at(written.contains(parameter.name) ? written : values, parameter.name);
  fitted.work = replay.work;
  return fitted;
}

rules::Script with_default_filter(rules::Script script, const ImuCalibration& imu) {
  if (!script.names_of(rules::Statement::Kind::state).empty()) return script;
  const auto add = [&](const std::string& name) {
    script = rules::with_more(script, {name, std::string(assets().at("src/odometry/" + name))});
  };
  add(imu.magnetometer ? "compass.rules" : "gyroscope.rules");
  add("odometry.rules");
  if (imu.has_fixes) add("gps.rules");
  return script;
}

}  // namespace motesmith
