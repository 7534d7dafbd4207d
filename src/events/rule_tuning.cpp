#include "events/rule_tuning.h"

#include <fmt/core.h>

#include "base/cancel.h"
#include "base/text.h"
#include "data/alarms/detection.h"
#include "events/event_scoring.h"
#include "events/neural_reasoner.h"
#include "events/operating_point.h"
#include "graph/print.h"
#include "rules/params.h"
#include "search/axis.h"
#include "search/coordinate_descent.h"
#include "trials/ranking.h"

namespace motesmith {
namespace {

constexpr int kValuesTried = 7, kTuningPasses = 2;
// Streams that repeat their sounds more often than this have too few false alarms in all to allow for it.
constexpr double kMostRepeats = 10;
// The work of one kernel call on the host, in multiplications of training.
constexpr double kRuleStepWork = 500;

// Runs rules over the held-out streams. Most changes touch one output, so each one's alarms are kept.
class RuleEvaluator {
 public:
  RuleEvaluator(const WindowProblem& problem, const Candidate& candidate, const Trial& trial,
                const HeldOutStreams& streams, const std::stop_token& cancel)
      : problem_(problem), candidate_(candidate), trial_(trial), streams_(streams), cancel_(cancel) {}

  rules::Translation translated(const rules::Script& script, Point values) const {
    values.insert(trial_.params.begin(), trial_.params.end());
    return problem_.recipe.rule_set().translated(script, values, candidate_.features.inputs[0],
                                                 candidate_.period_s);
  }

  Table signals_of(const rules::RuleGraphs& reasoning) {
    return reasoning.signals ? problem_.features->streamed(candidate_, reasoning.signals,
                                                           streams_.timeline.windows, cancel_)
                             : nullptr;
  }

  rules::EventCounts tally(const rules::Translation& rules, const std::string& output) {
    throw_if_cancelled(cancel_);
    const rules::RuleGraphs reasoning = rules.reasoning({output});
    const uint64_t key = fingerprint(
        {{},
         {reasoning.follow.outputs[0], reasoning.signals ? reasoning.signals : reasoning.follow.inputs[0]}});
    if (counts_.contains(key)) return counts_.at(key);
    const Timeline& timeline = streams_.timeline;
    const Table signals = signals_of(reasoning);
    const std::vector<float> results = follow_over(
        timeline.windows, reasoning.follow, {streams_.outputs.data(), signals ? signals->data() : nullptr});
    work += kRuleStepWork * static_cast<double>(timeline.windows.size() * schedule(reasoning.follow).size());
    return counts_[key] =
               rules::match(timeline.intervals_of(results, reasoning.follow.outputs[0]->type.count() - 1),
                            timeline.true_events.at(output));
  }

  rules::EventCounts total(const rules::Translation& rules) {
    rules::EventCounts all;
    for (const auto& [name, true_events] : streams_.timeline.true_events) all += tally(rules, name);
    return all;
  }

  Measures measures(const rules::Translation& rules) {
    CountsByEvent counts;
    for (const auto& [name, true_events] : streams_.timeline.true_events) counts[name] = tally(rules, name);
    return event_measures(counts, streams_.timeline.period_s, streams_.timeline.hours());
  }

  // Settings are ranked first by keeping the limits, then by the goal, and then by their event F1. Of those
  // that still tie, the one with the least delay is furthest from failing.
  double merit(const Goal& goal, const Measures& found) const {
    Trial trial{.state = TrialState::complete,
                .score = found.at(scores_events(problem_.task.metric) ? problem_.task.metric : kEventMetric),
                .costs = trial_.costs,
                .measures = found};
    apply_limits(goal, trial);
    if (const double usage = worst_usage(trial.usage); usage > 1) return -1e6 * usage;
    const double weighed = goal.merit(measures_of(trial));
    return (std::isnan(weighed) ? 0 : weighed) + 1e-6 * found.at(kEventMetric) -
           1e-12 * std::abs(found.at(kDelay));
  }

  double work = 0;

 private:
  const WindowProblem& problem_;
  const Candidate& candidate_;
  const Trial& trial_;
  const HeldOutStreams& streams_;

  const std::stop_token& cancel_;
  std::map<uint64_t, rules::EventCounts> counts_;
};

rules::Script with_holes_filled(const WindowProblem& problem, const Shortlists& shortlists,
                                RuleEvaluator& evaluator) {
  rules::Script script = problem.recipe.rule_set().script();
  for (const std::string& output : rules::holes_of(script)) {
    const auto merit = [&](const rules::Synthesised& rule) {
      return evaluator.tally(evaluator.translated(with_found_rule(problem, script, output, rule), {}), output)
                 .f1() -
             rules::kPriceOfLength * rule.length;
    };
    script = with_found_rule(problem, script, output, std::ranges::max(shortlists.at(output), {}, merit));
  }
  return script;
}

struct TunedValues {
  Point values;
  std::optional<double> modelled_rate;  // of false alarms an hour, if the data is too short to count them
  std::optional<double> mean_recall;
  bool is_doubted = false;
};

// If the data cannot show the limit on false alarms, the params are first tuned to a rate that it can show.
TunedValues tuned_values(const WindowProblem& problem, const rules::Script& script,
                         const std::vector<Parameter>& parameters, const Point& start, double hours,
                         RuleEvaluator& evaluator) {
  Goal goal = problem.goal;
  const std::optional<double> limit = goal.limit_of(kFalseAlarmRate);
  const bool is_short = limit && *limit * hours < kCountableAlarms && !parameters.empty();
  if (is_short) std::ranges::find(goal.aims, kFalseAlarmRate, &Aim::name)->limit = kCountableAlarms / hours;
  const Point values =
      coordinate_descent(parameters, start, kValuesTried, kTuningPasses, [&](const Point& point) {
        return evaluator.merit(goal, evaluator.measures(evaluator.translated(script, point)));
      });
  if (!is_short) return {values};
  const auto counts_at = [&](const Point& tried) {
    return evaluator.total(evaluator.translated(script, tried));
  };
  // A longer time soon removes the brief false alarms, which says little about those that are like real
  // events. So times are tightened only if the other params cannot reach the limit.
  std::vector<Parameter> levels = parameters;
  std::erase_if(levels, [&](const Parameter& parameter) { return rules::is_time(script, parameter.name); });
  const Mixing* mixing = problem.data.mixing.get();
  const AlarmBudget budget{
      *limit * hours,
      mixing ? std::clamp(hours / mixing->validation.background_hours(), 1.0, kMostRepeats) : 1};
  OperatingPoint point = extrapolated_point(levels, values, budget, counts_at);
  if (point.false_alarms > budget.allowed)
    point = extrapolated_point(parameters, point.values, budget, counts_at);
  return {point.values, point.false_alarms / hours, point.mean_recall, point.is_doubted};
}

// A time of at most one result cannot be made shorter, so that end is no cause to widen a range.
std::string edge_warning(const rules::Script& script, const Measures& tuned, double period_s) {
  std::vector<std::string> names;
  for (const std::string& name : script.names_of(rules::Statement::Kind::param)) {
    const auto value = tuned.find(rules::kParamPrefix + name);
    const std::vector<rules::Expression>& bounds = script.find(name)->bounds;
    const double low = bounds[0].number, high = bounds[1].number;
    const bool is_least = rules::is_time(script, rules::kParamPrefix + name) && low < 1.5 * period_s;
    const auto is_at = [&](double bound) { return std::abs(value->second - bound) <= 1e-3 * (high - low); };
    if (value != tuned.end() && low < high && (is_at(high) || (is_at(low) && !is_least)))
      names.push_back(name);
  }
  if (names.empty()) return "";
  return fmt::format("tuning stopped at the end of the range of {}, so a wider range may do better",
                     join(names));
}

// A network that stands in for the rules has none of their params.
rules::RuleGraphs shipped_graphs(const WindowProblem& problem, const rules::Translation& rules) {
  const std::vector<std::string> outputs = problem.recipe.rule_set().outputs();
  return problem.task.rules.reasoner == Reasoner::rules ? rules.adjustable_reasoning(outputs)
                                                        : rules.reasoning(outputs);
}

}  // namespace

Postprocessing untuned_rules(const WindowProblem& problem, const Candidate& candidate) {
  const RuleSet& rule_set = problem.recipe.rule_set();
  const rules::Translation rules = rule_set.translated(rule_set.script(), candidate.point,
                                                       candidate.features.inputs[0], candidate.period_s);
  Postprocessing first{shipped_graphs(problem, rules), rules.script().source.text};
  if (problem.task.rules.reasoner != Reasoner::rules)
    first.graphs.follow =
        NeuralReasoner(problem, candidate, candidate.point, first.graphs.follow).untrained();
  return first;
}

Postprocessing tuned_rules(const WindowProblem& problem, const Candidate& candidate, const Trial& trial,
                           const HeldOutStreams& streams, const Shortlists& shortlists,
                           const std::stop_token& cancel) {
  const RuleSet& rule_set = problem.recipe.rule_set();
  const Reasoner reasoner = problem.task.rules.reasoner;
  const bool tunes = reasoner != Reasoner::learned && !problem.data.events.empty();
  RuleEvaluator evaluator(problem, candidate, trial, streams, cancel);
  const rules::Script script = tunes ? with_holes_filled(problem, shortlists, evaluator) : rule_set.script();
  const std::vector<Parameter> parameters =
      tunes ? rule_set.tuned_parameters(script) : std::vector<Parameter>();
  Point values = rule_set.default_values(script);
  std::erase_if(values, [&](const auto& entry) {
    return std::ranges::count(parameters, entry.first, &Parameter::name) == 0;
  });
  const TunedValues found =
      tunes ? tuned_values(problem, script, parameters, values, streams.timeline.hours(), evaluator)
            : TunedValues{values};
  values = found.values;

  const rules::Translation rules = evaluator.translated(script, values);
  Postprocessing fitted{shipped_graphs(problem, rules), rules.script().source.text};
  const Point written = rules::values_of(rules.script());
  for (const auto& [name, value] : values)
    fitted.tuned[name] = real_at(written.contains(name) ? written : values, name);
  if (reasoner == Reasoner::rules) {
    fitted.measures = evaluator.measures(rules);
    if (found.modelled_rate) fitted.measures[kFalseAlarmRate] = *found.modelled_rate;
    if (problem.task.metric == kEventRecall) fitted.ranking_score = found.mean_recall;
    fitted.warning = found.is_doubted
                         ? "the limit on false alarms may not hold on new data; record more background"
                         : edge_warning(rules.script(), fitted.tuned, candidate.period_s);
  } else {
    NeuralReasoner network(problem, candidate, trial.params, fitted.graphs.follow);
    const Table signals = evaluator.signals_of(fitted.graphs);
    fitted.graphs.follow =
        network.trained(streams, signals ? signals->data() : nullptr, fitted.measures, cancel);
    fitted.work = network.work();
    fitted.text = reasoner == Reasoner::learned
                      ? ""
                      : "# A network that imitates these rules runs in their place.\n" + fitted.text;
  }
  fitted.work += evaluator.work;
  return fitted;
}

}  // namespace motesmith
