#include <fmt/core.h>
#include <mutex>
#include <set>

#include "base/text.h"
#include "events/detector_rule.h"
#include "events/event_report.h"
#include "events/event_scoring.h"
#include "events/predict_events.h"
#include "events/rule_finding.h"
#include "events/rule_tuning.h"
#include "windowed/recipe.h"

namespace motesmith {
namespace {

void check_events(const WindowProblem& problem, const rules::Translation& rules) {
  const std::vector<std::string> outputs = problem.recipe.rule_set().outputs();
  const std::string place =
      problem.task.data.place(problem.task.data.events_file.empty() ? "objective.detect" : "rules.events");
  std::set<std::string> trained_on;
  for (const Event& event : problem.data.events) {
    if (std::ranges::count(outputs, event.name) == 0)
      throw InputError(place,
                       fmt::format("it has the event \"{}\", and the rules have no such output", event.name),
                       outputs.empty() ? "Add one." : suggest(event.name, outputs));
    if (!rules.is_condition(event.name))
      throw InputError(place, fmt::format("the output {} is a number, and so no event", event.name),
                       "Compare it with a threshold.");
    if (!problem.data.streams[event.stream].test) trained_on.insert(event.name);
  }
  if (!problem.data.events.empty() && trained_on.empty())
    throw InputError(place, "every event is in the test data", "Add some of the training recordings'.");
  const Reasoner reasoner = problem.task.rules.reasoner;
  for (const std::string& name : outputs) {
    const rules::Statement& output = *rules.script().find(name);
    const bool is_open = output.value->form == rules::Expression::Form::hole;
    const char* cause = nullptr;
    if ((is_open || reasoner == Reasoner::learned) && !trained_on.contains(name)) {
      cause = "no training recording has this event, to find it from";
    } else if (is_open && reasoner != Reasoner::learned && !problem.head->traits.picks_one_class) {
      cause = "rules are found only for a classifier";
    } else if (reasoner != Reasoner::rules && !rules.is_condition(name)) {
      cause = "a network can stand in only for outputs that are true or false";
    }
    if (cause)
      rules::fail_at(rules.script().source, output.name_extent.first, cause,
                     "List its events in rules.events, or write its rule and leave rules.reasoner out.");
  }
}

// The outputs of the task's rules, which turn the model's results into events. It adds nothing to a task that
// has none.
class RulePostprocessor : public Postprocessor {
 public:
  void add_rules(const Dataset& data, rules::Vocabulary& /*vocabulary*/,
                 rules::Script& script) const override {
    script = with_detector_rule(script, data);
  }

  void add_settings(const Task& task, std::vector<Setting>& settings) const override {
    if (task.rules.reasoner == Reasoner::rules) return;
    settings.push_back(counted("model.reasoner_filters", {8, 12, 16, 24}, 12, 1, 128));
    settings.push_back(counted("model.reasoner_units", {16, 24, 32, 48, 64}, 24, 1, 512));
  }

  void check(const WindowProblem& problem) const override {
    if (problem.recipe.rule_set().script().statements.empty()) return;
    if (adds_steps(problem) && !problem.can_stream())
      throw InputError(problem.task.rules.file, "images have no stream, and so no outputs of rules",
                       "Keep only layers in it.");
    if (problem.task.rules.reasoner != Reasoner::rules &&
        (!adds_steps(problem) || problem.data.streams.empty() || problem.data.rate_hz == 0))
      throw InputError(problem.task.data.place("rules.reasoner"),
                       "a network needs outputs, and recordings over time", "Remove this.");
    for (const rules::Translation& rules : rules_at_extremes(problem)) check_events(problem, rules);
  }

  std::vector<std::string> warnings(const WindowProblem& problem) const override {
    const RuleSet& rules = problem.recipe.rule_set();
    if (tests_streams(problem) || rules.tuned_parameters(rules.script()).empty()) return {};
    return {
        "with no rules.events, nothing scores the rules, so the params of their outputs keep their first "
        "values"};
  }

  bool adds_steps(const WindowProblem& problem) const override {
    return !problem.recipe.rule_set().outputs().empty();
  }

  std::optional<Postprocessing> untuned(const WindowProblem& problem,
                                        const Candidate& candidate) const override {
    return adds_steps(problem) ? std::optional(untuned_rules(problem, candidate)) : std::nullopt;
  }

  std::optional<Postprocessing> tuned(const WindowProblem& problem,
                                      const ValidatedTrial& validated) const override {
    if (problem.data.events.empty() && problem.task.rules.reasoner == Reasoner::rules) return std::nullopt;
    return tuned_rules(problem, validated.candidate, validated.trial, validated.streams(),
                       shortlists(problem), validated.cancel);
  }

  bool tests_streams(const WindowProblem& problem) const override { return !problem.data.events.empty(); }

  void test(const WindowProblem& problem, const Deployment& deployment, TestResult& result) const override {
    if (tests_streams(problem)) test_events(problem, deployment, result);
  }

  void add_export_notes(const ProgramSetup& /*setup*/, const Program& program,
                        ExportOptions& options) const override {
    if (rule_outputs(program).empty()) return;
    options.result_notes = {
        "A result of push has the outputs, and then each rule's value at the place that its macro gives.",
        "True is 1 and false is 0."};
    auto place = static_cast<int>(options.labels.size());
    for (const RuleOutput& output : rule_outputs(program))
      options.result_macros.emplace_back("RULE_" + rules::c_name(output.name), place++);
  }

  // A head's note is about its own score, and not that of the events.
  void add_summary(const Results& results, KindSummary& summary) const override {
    if (scores_events(results.setup.metric)) summary.validation_note.clear();
    add_event_facts(results, summary);
  }

  std::string charts(const TestResult& test) const override { return event_charts(test); }

  api::Answer predict(const PredictRequest& request, const OutputHead& head) const override {
    return rule_outputs(request.deployment.program).empty() ? Postprocessor::predict(request, head)
                                                            : predict_events(request, head);
  }

 private:
  // They depend only on the data, so the first trial finds them for all.
  const Shortlists& shortlists(const WindowProblem& problem) const {
    const std::lock_guard lock(mutex_);
    if (!shortlists_) shortlists_ = find_rules(problem);
    return *shortlists_;
  }

  mutable std::mutex mutex_;
  mutable std::optional<Shortlists> shortlists_;
};

}  // namespace

extern const PostprocessorFactory kRulePostprocessor = make_postprocessor<RulePostprocessor>;

}  // namespace motesmith
