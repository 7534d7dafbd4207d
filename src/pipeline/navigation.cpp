#include "pipeline/navigation.h"

#include <fmt/core.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/text.h"
#include "compile/interpreter.h"
#include "graph/print.h"
#include "pipeline/findings.h"
#include "pipeline/path_scoring.h"
#include "rules/filter.h"
#include "rules/params.h"
#include "search/coordinate_descent.h"

namespace motesmith {
namespace {

constexpr int kNoisesTried = 5, kFilterPasses = 2;
// Tuning replays at most this many results of each pass over the journeys.
constexpr size_t kMostTunedResults = 6000;
// In multiplications of training.
constexpr double kFilterStepWork = 2e5, kInterpretedWork = 20;
constexpr size_t kMostDrawnPaths = 12, kMostDrawnPoints = 400;

// Runs filters over what the folds' networks said of each training segment.
class Replay {
 public:
  Replay(const WindowProblem& problem, const Candidate& candidate, const std::vector<Window>& windows,
         FeatureCache& features, const std::stop_token& cancel)
      : problem_(problem),
        candidate_(candidate),
        windows_(windows),
        features_(features),
        cancel_(cancel),
        note_(filter_note(problem)),
        motions_(windows.size() * motion_names().size()) {}

  void add_fold(const Fold& fold, const Head& head) {
    const Graph run = whole_program(candidate_, head).entry(kRunEntry).graph;
    Interpreter host(compile(run));
    for (const int row : fold.held_out) {
      throw_if_cancelled(cancel_);
      host.call(kRunEntry, program_input(problem_.data, windows_[row], candidate_.window.length,
                                         problem_.recipe.count_scales())
                               .data());
      std::ranges::copy(host.floats(), &motions_[row * motion_names().size()]);
      if (windows_[row].offset == 0) legs_.push_back({folds_, row});
      ++legs_.back().results;
    }
    work += kInterpretedWork * static_cast<double>(count_work(run) * fold.held_out.size());
    ++folds_;
  }

  // By fold. A trial run takes only the start of each journey, and with fixes leaves out the inertial errors.
  std::vector<PathErrors> errors(const rules::RuleGraphs& filter, bool is_trial_run) {
    const Value rows = ops::input("rows", floats({1}));
    const Value counted = rules::count_rows(rows);
    Program program{{{"wait", {{rows}, {counted}, {counted}}}, {"predict", filter.follow}}};
    if (filter.fix) program.entries.push_back({kFixEntry, *filter.fix});
    Interpreter host(compile(program));
    const Table signals =
        filter.signals ? features_.streamed(candidate_, filter.signals, windows_, cancel_) : nullptr;
    std::vector<PathErrors> found(folds_);
    for (Leg leg : legs_) {
      throw_if_cancelled(cancel_);
      if (is_trial_run)
        leg.results = static_cast<int>(
            (leg.results * std::min(kMostTunedResults, windows_.size()) - 1) / windows_.size() + 1);
      const Segment& segment = problem_.data.segments[windows_[leg.first].segment];
      const std::vector<TimedFix> fixes = fixes_in(problem_.data, segment, note_);
      if (!is_trial_run || !is_fused())
        found[leg.fold].add_inertial(problem_.data, segment, course(host, leg, signals, {}), note_.span_s);
      if (!fixes.empty())
        found[leg.fold].add_fused(problem_.data, segment, course(host, leg, signals, fixes));
    }
    return found;
  }

  bool is_fused() const { return problem_.data.imu->has_fixes && !note_.measured.empty(); }

  double work = 0;

 private:
  struct Leg {
    int fold, first, results = 0;
  };

  Course course(Interpreter& host, const Leg& leg, const Table& signals, const std::vector<TimedFix>& fixes) {
    std::vector<float> results;
    int pushed = 0;
    const auto wait_until = [&](int samples) {
      const auto rows = static_cast<float>(samples - std::exchange(pushed, samples));
      host.call("wait", &rows);
    };
    host.reset();
    auto fix = fixes.begin();
    for (int row = leg.first; row < leg.first + leg.results; ++row) {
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
    work += kFilterStepWork * leg.results;
    return {results, note_, candidate_.window, {}};
  }

  const WindowProblem& problem_;
  const Candidate& candidate_;
  const std::vector<Window>& windows_;
  FeatureCache& features_;
  const std::stop_token& cancel_;
  FilterNote note_;
  std::vector<float> motions_;
  std::vector<Leg> legs_;
  int folds_ = 0;
};

PathErrors pooled_errors(const std::vector<PathErrors>& parts) {
  PathErrors all;
  for (const PathErrors& part : parts) all += part;
  return all;
}

// What the means depend on, which with no fixes is all that the score does.
uint64_t means_fingerprint(const rules::RuleGraphs& filter) {
  const std::vector<Value> order = schedule(filter.follow);
  const auto predict = std::ranges::find(order, &ops::kKalmanPredict, &Node::op);
  Graph means{{}, {(*predict)->inputs[1]}};
  if (filter.signals) means.outputs.push_back(filter.signals);
  return fingerprint(means);
}

std::vector<float> drawn_line(const std::vector<Position>& points) {
  std::vector<float> line;
  for (const Position& point : even_sample(points, kMostDrawnPoints))
    line.insert(line.end(), {static_cast<float>(point.real()), static_cast<float>(point.imag())});
  return line;
}

}  // namespace

FilterNote filter_note(const WindowProblem& problem) {
  const rules::Script& script = problem.recipe.rulebook().script();
  const JourneyOptions& options = problem.task.data.journey;
  return {script.names_of(rules::Statement::Kind::state), rules::measured_names(script),
          !problem.data.imu->has_fixes ? ""
          : options.simulated_period_s == 0
              ? "as recorded"
              : fmt::format("simulated from the truth, every {:g} s with {:g} m of noise on each axis",
                            options.simulated_period_s, options.simulated_noise_m),
          problem.task.span_s};
}

void check_filter(const WindowProblem& problem) {
  const FilterNote note = filter_note(problem);
  const rules::Script& script = problem.recipe.rulebook().script();
  if (std::ranges::count(note.states, "east") + std::ranges::count(note.states, "north") < 2)
    throw InputError(script.source.name, "the filter has no position", "Give it the states east and north.");
  std::set<std::string> columns;
  for (const Recording& recording : problem.data.recordings) {
    for (const Fix& fix : recording.journey.fixes) {
      for (const auto& [name, value] : fix.values) columns.insert(name);
    }
  }
  for (const std::string& name : note.measured) {
    if (!columns.empty() && !columns.contains(name))
      rules::fail_at(script.source, script.find("measure " + name)->name_extent.first,
                     "the fixes have no column " + name, suggest(name, {columns.begin(), columns.end()}));
  }
  const Point point = problem.recipe.starts().at(0);
  const Candidate candidate = problem.recipe.build(point, 0);
  whole_program(candidate, untrained_head(candidate));
  filter_at(problem, candidate, point);
  for (const WindowShape& shape : problem.shapes) {
    for (const Split side : {Split::train, Split::test}) {
      if (std::ranges::none_of(cut_windows(problem.data, shape, side),
                               [](const Window& window) { return window.offset > 0; }))
        throw InputError(problem.task.data.place("data.window"), "the journeys are too short for two windows",
                         "Shorten it, or record for longer.");
    }
  }
}

FittedReasoning filter_at(const WindowProblem& problem, const Candidate& candidate, const Point& values) {
  const Rulebook& rulebook = problem.recipe.rulebook();
  const rules::Translation rules =
      rulebook.translated(rulebook.script(), values, candidate.features.inputs[0], candidate.period_s);
  return {rules::filter_of(
              rules, {real_at(values, "model.outlier_gate"), integer_at(values, "model.outlier_patience")},
              problem.data.rate_hz),
          rules.script().source.text};
}

FittedFilter fit_filter(const WindowProblem& problem, const Candidate& candidate, const Point& point,
                        const std::vector<Window>& windows, const std::vector<Fold>& folds,
                        const std::vector<Head>& heads, FeatureCache& features,
                        const std::stop_token& cancel) {
  Replay replay(problem, candidate, windows, features, cancel);
  for (size_t fold = 0; fold < folds.size(); ++fold) replay.add_fold(folds[fold], heads[fold]);
  const Rulebook& rulebook = problem.recipe.rulebook();
  const std::vector<Parameter> parameters = rulebook.tuned_parameters(rulebook.script());
  Point values = point;
  values.merge(rulebook.usual_values(rulebook.script()));
  std::map<uint64_t, double> merits;
  values = coordinate_descent(parameters, values, kNoisesTried, kFilterPasses, [&](const Point& tried) {
    const rules::RuleGraphs filter = filter_at(problem, candidate, tried).reasoning;
    const auto [known, is_new] =
        merits.try_emplace(replay.is_fused() ? merits.size() : means_fingerprint(filter));
    if (!is_new) return known->second;
    const PathErrors errors = pooled_errors(replay.errors(filter, true));
    return known->second = replay.is_fused() ? errors.likelihood() : errors.measures()[kPathMetric];
  });

  FittedFilter fitted{filter_at(problem, candidate, values)};
  const std::vector<PathErrors> by_fold = replay.errors(fitted.filter.reasoning, false);
  for (const PathErrors& errors : by_fold) fitted.fold_scores.push_back(errors.measures()[kPathMetric]);
  fitted.filter.measures = pooled_errors(by_fold).measures();
  const Point written = rules::values_of(rules::with_values(rulebook.script(), values));
  for (const Parameter& parameter : parameters)
    fitted.filter.tuned[parameter.name] =
        real_at(written.contains(parameter.name) ? written : values, parameter.name);
  fitted.filter.work = replay.work;
  return fitted;
}

Verdict test_journeys(const WindowProblem& problem, const Shipment& shipment) {
  const Dataset& data = problem.data;
  const FilterNote note = filter_note(problem);
  const StreamRunner run = host_stream(shipment.program);
  Verdict verdict;
  std::vector<PathErrors> journeys;
  for (const Segment& segment : data.segments) {
    if (!segment.test || segment.rows < shipment.window.length + shipment.window.stride) continue;
    const Bytes samples = program_input(data, segment, 0, segment.rows, problem.recipe.count_scales());
    const Course inertial(run(samples, {}), note, shipment.window, {});
    verdict.windows += static_cast<int>(inertial.rows.size());
    const Recording& recording = data.recordings[segment.recording];
    const auto truth = recording.journey.truth.begin() + segment.first_row;
    const std::vector<Position> placed =
        journeys.emplace_back().add_inertial(data, segment, inertial, note.span_s);
    const auto drift = [&](const std::vector<Position>& positions, const Course& course, size_t first) {
      std::vector<std::pair<double, double>> errors;
      for (size_t i = first; i < positions.size(); ++i)
        errors.emplace_back(course.rows[i] / data.rate_hz, std::abs(positions[i] - truth[course.rows[i]]));
      return trace_of(recording.name, errors);
    };
    Trace fused_drift;
    DrawnPath path{segment.group < 0 ? recording.name : data.groups[segment.group],
                   drawn_line({truth, truth + segment.rows}), drawn_line(placed)};
    if (const std::vector<TimedFix> fixes = fixes_in(data, segment, note); !fixes.empty()) {
      const Course fused(run(samples, fixes), note, shipment.window, fixes);
      journeys.back().add_fused(data, segment, fused);
      const auto first = std::ranges::lower_bound(fused.rows, fixes[0].after) - fused.rows.begin();
      path.fused = drawn_line({fused.positions.begin() + first, fused.positions.end()});
      fused_drift = drift(fused.positions, fused, first);
      std::vector<Position> places;
      for (const TimedFix& fix : fixes_in(data, segment, {.measured = {"east", "north"}})) {
        const std::vector<float> values = from_bytes<float>(fix.values);
        if (!std::isnan(values[0])) places.emplace_back(values[0], values[1]);
      }
      path.fixes = drawn_line(places);
    }
    verdict.findings.parts["journey"].push_back(
        part_score(path.name, inertial.rows.size(), journeys.back().measures()));
    if (verdict.paths.size() == kMostDrawnPaths) continue;
    verdict.paths.push_back(path);
    verdict.findings.drifts.push_back(drift(placed, inertial, 0));
    verdict.findings.fused_drifts.push_back(fused_drift);
  }
  verdict.findings.resampling = {"journeys", static_cast<int>(journeys.size())};
  verdict.figures = PathErrors::figures_of(journeys);
  return verdict;
}

}  // namespace motesmith
