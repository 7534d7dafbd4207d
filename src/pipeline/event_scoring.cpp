#include "pipeline/event_scoring.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "pipeline/scoring.h"
#include "pipeline/stream_runner.h"
#include "rules/params.h"
#include "search/axis.h"

namespace motesmith {
namespace {

constexpr size_t kMostDrawnEvents = 24, kMostDrawnAlarms = 2000;

void check_events(const WindowProblem& problem, const rules::Translation& rules) {
  const std::vector<std::string> outputs = problem.recipe.rulebook().outputs();
  const std::string place = problem.task.data.place("rules.events");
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
    const char* cause = (is_open || reasoner == Reasoner::learned) && !trained_on.contains(name)
                            ? "no training recording has this event, to find it from"
                        : is_open && reasoner != Reasoner::learned && problem.data.kind != Kind::classify
                            ? "rules are found only for a classifier"
                        : reasoner != Reasoner::rules && !rules.is_condition(name)
                            ? "a network can stand in only for outputs that are true or false"
                            : nullptr;
    if (cause)
      rules::fail_at(rules.script().source, output.name_extent.first, cause,
                     "List its events in rules.events, or write its rule and leave rules.reasoner out.");
  }
}

// `first_s` is the time of the stream's first result.
DrawnEvent drawn_event(DrawnEvent drawn, const Timeline& timeline, double first_s,
                       const rules::Intervals& alarms) {
  const auto time_of = [&](int tick) { return static_cast<float>(first_s + tick * timeline.period_s); };
  for (const rules::TrueEvent& occasion : timeline.occasions.at(drawn.event)) {
    drawn.allowed.x.push_back(time_of(occasion.allowed.first));
    drawn.allowed.y.push_back(time_of(std::max(occasion.allowed.first, occasion.allowed.end - 1)));
  }
  drawn.alarms.resize(alarms.size());
  std::ranges::transform(alarms, drawn.alarms.begin(),
                         [&](const rules::Interval& alarm) { return time_of(alarm.first); });
  return drawn;
}

PartScore event_score(const std::string& name, const rules::EventCounts& tally, double period_s) {
  PartScore part{name,
                 tally.hits + tally.misses,
                 {{"found", tally.hits}, {"missed", tally.misses}, {"false_alarms", tally.false_alarms}}};
  if (part.count + tally.false_alarms > 0) part.measures[kEventMetric] = tally.f1();
  if (tally.hits > 0) part.measures[kDelay] = period_s * tally.delay / tally.hits;
  return part;
}

}  // namespace

Measures event_measures(const Tallies& tallies, double period_s, double hours) {
  rules::EventCounts all;
  double sum = 0, kinds = 0;
  for (const auto& [name, tally] : tallies) {
    all += tally;
    sum += tally.f1();
    kinds += tally.hits + tally.misses + tally.false_alarms > 0 ? 1 : 0;
  }
  // What is never reported is as late as can be.
  return {{kEventMetric, sum / std::max(kinds, 1.0)},
          {kDelay, all.hits > 0 ? period_s * all.delay / all.hits : 3600 * hours},
          {kFalseAlarmRate, all.false_alarms / std::max(hours, 1e-9)}};
}

std::map<std::string, Figure> event_figures(const std::vector<EventUnit>& units, double period_s) {
  const auto cases_of = [](const rules::EventCounts& tally) {
    return tally.hits + tally.misses + tally.false_alarms;
  };
  const auto measure = [&](std::span<const int> chosen) {
    EventUnit pooled;
    for (const int unit : chosen) {
      for (const auto& [name, tally] : units[unit].tallies) pooled.tallies[name] += tally;
      pooled.hours += units[unit].hours;
    }
    Measures measures = event_measures(pooled.tallies, period_s, pooled.hours);
    rules::EventCounts all;
    for (const auto& [name, tally] : pooled.tallies) {
      all += tally;
      if (pooled.tallies.size() > 1 && cases_of(tally) > 0) measures["f1 of " + name] = tally.f1();
    }
    measures["events"] = all.hits + all.misses;
    if (all.hits == 0) measures.erase(kDelay);
    if (all.hits + all.misses == 0) measures.erase(kEventMetric);
    return measures;
  };
  Samplings samplings{
      {"events", {Range::exact}}, {kDelay, {Range::amount}}, {kFalseAlarmRate, {Range::rate}}};
  std::map<std::string, std::vector<double>> cases;
  for (size_t unit = 0; unit < units.size(); ++unit) {
    samplings[kFalseAlarmRate].hours += units[unit].hours;
    for (const auto& [name, tally] : units[unit].tallies)
      cases.try_emplace(name, units.size()).first->second[unit] = cases_of(tally);
  }
  std::vector<double> parts_in_mean(units.size());
  for (const auto& [name, own] : cases) {
    const Sampling& sampling = samplings["f1 of " + name] = share_by_cases(own);
    std::ranges::transform(parts_in_mean, sampling.weights, parts_in_mean.begin(), std::plus());
  }
  samplings[kEventMetric] = share_by_cases(parts_in_mean);
  return figures_over(units.size(), measure, samplings);
}

void test_events(const WindowProblem& problem, const Shipment& shipment, Verdict& verdict) {
  const Dataset& data = problem.data;
  const std::vector<RuleOutput> outputs = rule_outputs(shipment.program);
  const int first_column = shipment.program.entry(kRunEntry).graph.outputs[0]->type.count();
  const StreamRunner run = host_stream(shipment.program);
  std::map<int, EventUnit> by_unit;
  Findings& findings = verdict.findings;
  Tallies totals;
  std::set<int> groups;
  double period_s = 0;
  for (const Segment& stream : data.streams) {
    if (!stream.test) continue;
    const Timeline timeline(data, shipment.window, problem.task.rules.tolerance_s,
                            [&](const Segment& other) { return &other == &stream; });
    const std::vector<float> results =
        run(program_input(data, stream, 0, stream.rows, problem.recipe.count_scales()), {});
    auto& [tallies, hours] = by_unit[stream.unit];
    if (stream.group >= 0) groups.insert(stream.group);
    hours += timeline.hours();
    period_s = timeline.period_s;
    for (const auto& [name, occasions] : timeline.occasions) {
      const auto column =
          first_column + (std::ranges::find(outputs, name, &RuleOutput::name) - outputs.begin());
      const rules::Intervals alarms = timeline.spells_of(results, static_cast<int>(column));
      const rules::EventCounts tally = rules::match(alarms, occasions);
      tallies[name] += tally;
      totals[name] += tally;
      const size_t marks = alarms.size() + occasions.size();
      if (marks == 0 || marks > kMostDrawnAlarms || findings.events.size() == kMostDrawnEvents) continue;
      findings.events.push_back(
          drawn_event({data.recordings[stream.recording].name, name, static_cast<float>(stream.start_s),
                       static_cast<float>(stream.start_s + stream.rows / data.rate_hz)},
                      timeline, stream.start_s + shipment.window.length / data.rate_hz, alarms));
    }
  }
  for (const auto& [name, tally] : totals)
    findings.parts["event"].push_back(event_score(name, tally, period_s));
  findings.event_resampling = {groups.size() == by_unit.size() ? "groups" : "recordings",
                               static_cast<int>(by_unit.size())};
  std::vector<EventUnit> units;
  units.reserve(by_unit.size());
  for (const auto& [unit, found] : by_unit) units.push_back(found);
  verdict.figures.merge(event_figures(units, period_s));
}

void check_rules(const WindowProblem& problem) {
  const Rulebook& rulebook = problem.recipe.rulebook();
  if (rulebook.script().statements.empty()) return;
  if (problem.has_outputs() && problem.data.medium == Medium::image)
    throw InputError(problem.task.rules.file, "images have no stream, and so no outputs of rules",
                     "Keep only layers in it.");
  if (problem.task.rules.reasoner != Reasoner::rules &&
      (!problem.has_outputs() || problem.data.streams.empty() || problem.data.rate_hz == 0))
    throw InputError(problem.task.data.place("rules.reasoner"),
                     "a network needs outputs, and recordings over time", "Remove this.");
  // A size that a param gives may be wrong at only one end of its range.
  for (const double end : {0.0, 1.0}) {
    Point point = problem.recipe.starts().at(0);
    for (const Parameter& parameter : rules::parameters_of(rulebook.script()))
      point[parameter.name] = Axis(parameter.domain).at(end);
    const Candidate candidate = problem.recipe.build(point, 0);
    check_events(problem, rulebook.translated(rulebook.script(), point, candidate.features.inputs[0],
                                              candidate.period_s));
  }
}

}  // namespace motesmith
