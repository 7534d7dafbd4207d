#include <fmt/core.h>
#include <set>

#include "base/text.h"
#include "display/metrics.h"
#include "odometry/filter_note.h"
#include "odometry/filter_tuning.h"
#include "odometry/journey_test.h"
#include "odometry/odometry_commands.h"
#include "odometry/path_scoring.h"
#include "windowed/recipe.h"
#include "windowed/window_problem.h"

namespace motesmith {
namespace {

// Throws an InputError unless the filter has a position, and the fixes have what it measures.
void check_filter(const WindowProblem& problem) {
  const FilterNote note = filter_note(problem);
  const rules::Script& script = problem.recipe.rule_set().script();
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
  whole_program(candidate, untrained_model(candidate));
  filter_at(problem, candidate, point);
  for (const WindowShape& shape : problem.shapes) {
    for (const Split split : {Split::train, Split::test}) {
      if (std::ranges::none_of(cut_windows(problem.data, shape, split),
                               [](const Window& window) { return window.offset > 0; }))
        throw InputError(problem.task.data.place("data.window"), "the journeys are too short for two windows",
                         "Shorten it, or record for longer.");
    }
  }
}

void add_filter_notes(const FilterNote& filter, ExportOptions& options) {
  options.result_notes = {
      "A result is the filter's state, with each value at the place that its macro gives; then its "
      "covariance,",
      "row by row; and last the number of fixes in a row that it has refused as outliers."};
  const auto states = static_cast<int>(filter.states.size());
  options.result_macros = {
      {"STATE_COUNT", states}, {"COVARIANCE", states}, {"REFUSED_FIXES", states * (states + 1)}};
  for (int i = 0; i < states; ++i) options.result_macros.emplace_back("STATE_AT_" + filter.states[i], i);
  options.fix_values = filter.measured;
}

// A Kalman filter, written in the rule language, that integrates the head's motion and takes position fixes.
class FilterPostprocessor : public Postprocessor {
 public:
  void add_rules(const Dataset& data, rules::Vocabulary& vocabulary, rules::Script& script) const override {
    vocabulary.has_fixes = data.imu->has_fixes;
    script = with_default_filter(std::move(script), *data.imu);
  }

  void add_settings(const Task& /*task*/, std::vector<Setting>& settings) const override {
    settings.push_back({{"model.outlier_gate", reals({4})}, RealRange{1, 1e6}});
    settings.push_back(counted("model.outlier_patience", {5}, 5, 1, 100'000));
  }

  void check(const WindowProblem& problem) const override {
    rules_at_extremes(problem);
    check_filter(problem);
  }

  void describe(const WindowProblem& problem, Setup& setup) const override {
    setup.program.value().details["filter"] = filter_note(problem);
    setup.identity["objective.span"] = fmt::format("{:g} s", problem.task.span_s);
    const Extent every = problem.task.data.journey.fixes_every;
    if (every.rows > 1) setup.identity["data.fixes.every"] = std::to_string(every.rows);
    if (every.seconds > 0) setup.identity["data.fixes.every"] = fmt::format("{:g} s", every.seconds);
  }

  bool adds_steps(const WindowProblem& /*problem*/) const override { return true; }

  std::optional<Postprocessing> untuned(const WindowProblem& problem,
                                        const Candidate& candidate) const override {
    return filter_at(problem, candidate, candidate.point);
  }
  std::optional<Postprocessing> tuned(const WindowProblem& problem,
                                      const ValidatedTrial& validated) const override {
    return tuned_filter(problem, validated);
  }

  bool keeps_window_scores() const override { return false; }
  bool tests_streams(const WindowProblem& /*problem*/) const override { return true; }

  void test(const WindowProblem& problem, const Deployment& deployment, TestResult& result) const override {
    test_journeys(problem, deployment, result);
  }

  std::vector<TimedFix> fixes(const WindowProblem& problem, const Segment& rows) const override {
    return timed_fixes(fixes_of(problem.data, rows, problem.task.data.journey.fixes_every), rows,
                       filter_note(problem));
  }

  void add_export_notes(const ProgramSetup& setup, const Program& /*program*/,
                        ExportOptions& options) const override {
    add_filter_notes(stored_filter(setup), options);
  }

  void add_summary(const Results& results, KindSummary& summary) const override {
    // Path accuracy only ranks trials, and people want metres.
    summary.leading_metric =
        results.test_result && results.test_result->figures.contains(kFusedAte) ? kFusedAte : kAte;
    if (summary.leading_metric == kFusedAte && results.test_result->figures.contains(kHeldAte))
      summary.headline_note =
          fmt::format(", where holding the last fix has {}",
                      figure_text(kHeldAte, results.test_result->figures.at(kHeldAte).value));
    summary.has_long_rules = true;
    const FilterNote filter = stored_filter(results.program());
    summary.method_facts.push_back(
        {"Heading",
         fmt::format(
             "with no fixes, a path starts at the true position, turned to fit the truth's first {:g} s",
             filter.span_s)});
    if (!filter.fixes.empty())
      summary.method_facts.push_back({"Fixes", filter.fixes + "; the filter takes nothing from the truth"});
  }

  std::string charts(const TestResult& test) const override { return journey_charts(test); }

  api::Answer predict(const PredictRequest& request, const OutputHead& /*head*/) const override {
    return predict_paths(request);
  }

  void add_inspection(const Inspection& seen, Json& fields, TextTable& facts) const override {
    if (!seen.imu) return;
    fields["odometry"] = imu_json(seen);
    std::ranges::copy(imu_facts(seen), std::back_inserter(facts));
  }
};

}  // namespace

extern const PostprocessorFactory kFilterPostprocessor = make_postprocessor<FilterPostprocessor>;

}  // namespace motesmith
