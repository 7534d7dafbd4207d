#include "pipeline/reasoning.h"

#include "base/cancel.h"
#include "graph/print.h"
#include "pipeline/event_scoring.h"
#include "pipeline/neural_reasoner.h"
#include "pipeline/ranking.h"
#include "rules/params.h"
#include "search/coordinate_descent.h"

namespace motesmith {
namespace {

constexpr int kValuesTried = 7, kTuningPasses = 2;
// Of one kernel call on the host, in multiplications of training.
constexpr double kRuleStepWork = 500;

// Runs rules over the held-out streams. Most changes touch one output, so each one's alarms are kept.
class Rehearsal {
 public:
  Rehearsal(const WindowProblem& problem, const Candidate& candidate, const Trial& trial,
            const HeldOutStreams& streams, FeatureCache& features, const std::stop_token& cancel)
      : problem_(problem),
        candidate_(candidate),
        trial_(trial),
        streams_(streams),
        features_(features),
        cancel_(cancel) {}

  rules::Translation translated(const rules::Script& script, Point values) const {
    values.insert(trial_.params.begin(), trial_.params.end());
    return problem_.recipe.rulebook().translated(script, values, candidate_.features.inputs[0],
                                                 candidate_.period_s);
  }

  Table signals_of(const rules::RuleGraphs& reasoning) {
    return reasoning.signals
               ? features_.streamed(candidate_, reasoning.signals, streams_.timeline.windows, cancel_)
               : nullptr;
  }

  rules::EventCounts tally(const rules::Translation& rules, const std::string& output) {
    throw_if_cancelled(cancel_);
    const rules::RuleGraphs reasoning = rules.reasoning({output});
    const uint64_t key = fingerprint(
        {{},
         {reasoning.follow.outputs[0], reasoning.signals ? reasoning.signals : reasoning.follow.inputs[0]}});
    if (tallies_.contains(key)) return tallies_.at(key);
    const Timeline& timeline = streams_.timeline;
    const Table signals = signals_of(reasoning);
    const std::vector<float> results = follow_over(
        timeline.windows, reasoning.follow, {streams_.outputs.data(), signals ? signals->data() : nullptr});
    work += kRuleStepWork * static_cast<double>(timeline.windows.size() * schedule(reasoning.follow).size());
    return tallies_[key] =
               rules::match(timeline.spells_of(results, reasoning.follow.outputs[0]->type.count() - 1),
                            timeline.occasions.at(output));
  }

  Measures measures(const rules::Translation& rules) {
    Tallies tallies;
    for (const auto& [name, occasions] : streams_.timeline.occasions) tallies[name] = tally(rules, name);
    return event_measures(tallies, streams_.timeline.period_s, streams_.timeline.hours());
  }

  // Within the limits first, and then by the goal. Where that says nothing of events, by their F1.
  // Of settings that tie, those that answer nearest to the true times lie furthest from failing.
  double merit(const Measures& found) const {
    Trial trial{.state = TrialState::complete,
                .score = found.at(kEventMetric),
                .costs = trial_.costs,
                .measures = found};
    apply_limits(problem_.goal, trial);
    if (const double usage = worst_usage(trial.usage); usage > 1) return -1e6 * usage;
    const double weighed = problem_.goal.merit(measures_of(trial));
    return (std::isnan(weighed) ? 0 : weighed) + 1e-6 * found.at(kEventMetric) -
           1e-12 * std::abs(found.at(kDelay));
  }

  double work = 0;

 private:
  const WindowProblem& problem_;
  const Candidate& candidate_;
  const Trial& trial_;
  const HeldOutStreams& streams_;
  FeatureCache& features_;
  const std::stop_token& cancel_;
  std::map<uint64_t, rules::EventCounts> tallies_;
};

rules::Script with_holes_filled(const WindowProblem& problem, const Shortlists& shortlists,
                                Rehearsal& rehearsal) {
  rules::Script script = problem.recipe.rulebook().script();
  for (const std::string& output : rules::holes_of(script)) {
    const auto merit = [&](const rules::Synthesised& rule) {
      return rehearsal.tally(rehearsal.translated(with_found_rule(problem, script, output, rule), {}), output)
                 .f1() -
             rules::kPriceOfLength * rule.length;
    };
    script = with_found_rule(problem, script, output, std::ranges::max(shortlists.at(output), {}, merit));
  }
  return script;
}

}  // namespace

HeldOutStreams held_out_streams(const WindowProblem& problem, const Candidate& candidate,
                                const std::vector<Window>& windows, const std::vector<Fold>& folds,
                                const std::vector<Graph>& heads, FeatureCache& features,
                                const std::stop_token& cancel) {
  const Dataset& data = problem.data;
  std::map<int, int> fold_of_unit;
  for (int fold = 0; fold < std::ssize(folds); ++fold) {
    for (const int row : folds[fold].held_out) fold_of_unit[data.segments[windows[row].segment].unit] = fold;
    // No fold learns from a unit that has only anomalies.
    for (const int row : folds[fold].scored)
      fold_of_unit.emplace(data.segments[windows[row].segment].unit, fold);
  }
  HeldOutStreams streams{{data, candidate.window, problem.task.rules.tolerance_s, [&](const Segment& stream) {
                            return !stream.test && fold_of_unit.contains(stream.unit);
                          }}};
  auto [rows, tables] = features.streamed(candidate, streams.timeline.windows, cancel);
  if (const Value& signals = candidate.conditions.signals) {
    streams.signals = features.streamed(candidate, signals, streams.timeline.windows, cancel);
    rows.context_width = signals->type.count();
    rows.contexts = streams.signals->data();
  }
  std::vector<std::vector<int>> by_fold(folds.size());
  for (const Window& window : streams.timeline.windows) {
    by_fold[fold_of_unit.at(data.streams[window.segment].unit)].push_back(
        static_cast<int>(streams.folds.size()));
    streams.folds.push_back(fold_of_unit.at(data.streams[window.segment].unit));
  }
  const size_t width = heads[0].outputs[0]->type.count();
  streams.outputs.resize(streams.folds.size() * width);
  for (size_t fold = 0; fold < folds.size(); ++fold) {
    const std::vector<float> outputs = run_head(heads[fold], rows, by_fold[fold], cancel);
    for (size_t i = 0; i < by_fold[fold].size(); ++i)
      std::copy_n(&outputs[i * width], width, &streams.outputs[by_fold[fold][i] * width]);
  }
  return streams;
}

FittedReasoning first_reasoning(const WindowProblem& problem, const Candidate& candidate,
                                const Point& point) {
  const Rulebook& rulebook = problem.recipe.rulebook();
  const rules::Translation rules =
      rulebook.translated(rulebook.script(), point, candidate.features.inputs[0], candidate.period_s);
  FittedReasoning first{rules.reasoning(rulebook.outputs()), rules.script().source.text};
  if (problem.task.rules.reasoner != Reasoner::rules)
    first.reasoning.follow = NeuralReasoner(problem, candidate, point, first.reasoning.follow).untrained();
  return first;
}

bool fits_reasoning(const WindowProblem& problem) {
  return !problem.data.events.empty() || problem.task.rules.reasoner != Reasoner::rules;
}

FittedReasoning fit_reasoning(const WindowProblem& problem, const Candidate& candidate, const Trial& trial,
                              const HeldOutStreams& streams, const Shortlists& shortlists,
                              FeatureCache& features, const std::stop_token& cancel) {
  const Rulebook& rulebook = problem.recipe.rulebook();
  const Reasoner reasoner = problem.task.rules.reasoner;
  const bool tunes = reasoner != Reasoner::learned && !problem.data.events.empty();
  Rehearsal rehearsal(problem, candidate, trial, streams, features, cancel);
  const rules::Script script = tunes ? with_holes_filled(problem, shortlists, rehearsal) : rulebook.script();
  const std::vector<Parameter> parameters =
      tunes ? rulebook.tuned_parameters(script) : std::vector<Parameter>();
  Point values = rulebook.usual_values(script);
  std::erase_if(values, [&](const auto& entry) {
    return std::ranges::count(parameters, entry.first, &Parameter::name) == 0;
  });
  if (tunes) {
    values = coordinate_descent(parameters, values, kValuesTried, kTuningPasses, [&](const Point& point) {
      return rehearsal.merit(rehearsal.measures(rehearsal.translated(script, point)));
    });
  }

  const rules::Translation rules = rehearsal.translated(script, values);
  FittedReasoning fitted{rules.reasoning(rulebook.outputs()), rules.script().source.text};
  const Point written = rules::values_of(rules.script());
  for (const auto& [name, value] : values)
    fitted.tuned[name] = real_at(written.contains(name) ? written : values, name);
  if (reasoner == Reasoner::rules) {
    fitted.measures = rehearsal.measures(rules);
  } else {
    NeuralReasoner network(problem, candidate, trial.params, fitted.reasoning.follow);
    const Table signals = rehearsal.signals_of(fitted.reasoning);
    fitted.reasoning.follow =
        network.trained(streams, signals ? signals->data() : nullptr, fitted.measures, cancel);
    fitted.work = network.work();
    fitted.text = reasoner == Reasoner::learned
                      ? ""
                      : "# A network that imitates these rules runs in their place.\n" + fitted.text;
  }
  fitted.work += rehearsal.work;
  return fitted;
}

}  // namespace motesmith
