#include "events/event_scoring.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "deploy/stream_runner.h"
#include "display/markup.h"
#include "display/plot.h"
#include "rules/params.h"
#include "search/axis.h"

namespace motesmith {
namespace {

constexpr size_t kMostDrawnEvents = 24, kMostDrawnAlarms = 2000;

// One event over one test stream, in seconds from the start of its recording.
struct DrawnEvent {
  std::string recording, event;
  float start_s = 0, end_s = 0;
  Trace allowed;  // for each true one, the first and the last time at which a report counts
  std::vector<float> alarms;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DrawnEvent, recording, event, start_s, end_s, allowed, alarms)

std::string event_plot(const DrawnEvent& drawn) {
  Plot plot(drawn.event + " in " + drawn.recording, linear_scale("Seconds", {drawn.start_s, drawn.end_s}),
            {.ticks = {{0.72, "true"}, {0.28, "reports"}}});
  for (size_t i = 0; i < drawn.allowed.x.size(); ++i)
    plot.box("complete", {drawn.allowed.x[i], drawn.allowed.y.at(i)}, {0.55, 0.9});
  for (const float time : drawn.alarms)
    plot.box("best", {time, time}, {0.1, 0.62}, fmt::format("{:.1f} s", time));
  return plot.html("strip");
}

// `first_s` is the time of the stream's first result.
DrawnEvent drawn_event(DrawnEvent drawn, const Timeline& timeline, double first_s,
                       const rules::Intervals& alarms) {
  const auto time_of = [&](int tick) { return static_cast<float>(first_s + tick * timeline.period_s); };
  for (const rules::TrueEvent& true_event : timeline.true_events.at(drawn.event)) {
    drawn.allowed.x.push_back(time_of(true_event.allowed.first));
    drawn.allowed.y.push_back(time_of(std::max(true_event.allowed.first, true_event.allowed.end - 1)));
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

Measures event_measures(const CountsByEvent& counts, double period_s, double hours) {
  rules::EventCounts all;
  double sum = 0, kinds = 0;
  for (const auto& [name, tally] : counts) {
    all += tally;
    sum += tally.f1();
    kinds += tally.hits + tally.misses + tally.false_alarms > 0 ? 1 : 0;
  }
  // If no event was found, the delay is the whole duration.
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
      for (const auto& [name, tally] : units[unit].counts) pooled.counts[name] += tally;
      pooled.hours += units[unit].hours;
    }
    Measures measures = event_measures(pooled.counts, period_s, pooled.hours);
    rules::EventCounts all;
    for (const auto& [name, tally] : pooled.counts) {
      all += tally;
      if (pooled.counts.size() > 1 && cases_of(tally) > 0) measures["f1 of " + name] = tally.f1();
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
    for (const auto& [name, tally] : units[unit].counts)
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

void test_events(const WindowProblem& problem, const Deployment& deployment, TestResult& test_result) {
  const Dataset& data = problem.data;
  const std::vector<RuleOutput> outputs = rule_outputs(deployment.program);
  const int first_column = deployment.program.entry(kRunEntry).graph.outputs[0]->type.count();
  std::vector<std::vector<float>> all_results(data.streams.size());
  in_parallel(static_cast<int>(data.streams.size()), problem.cores(),
              [&, run = host_stream(deployment.program)](int index) {
                const Segment& stream = data.streams[index];
                if (stream.test)
                  all_results[index] =
                      run(program_input(data, stream, 0, stream.rows, problem.recipe.count_scales()), {});
              });
  std::map<int, EventUnit> by_unit;
  std::vector<DrawnEvent> drawn;
  CountsByEvent totals;
  std::set<int> groups;
  double period_s = 0;
  for (const Segment& stream : data.streams) {
    if (!stream.test) continue;
    const Timeline timeline(data, deployment.window, problem.task.rules.tolerance_s,
                            [&](const Segment& other) { return &other == &stream; });
    const std::vector<float>& results = all_results[&stream - data.streams.data()];
    auto& [counts, hours] = by_unit[stream.unit];
    if (stream.group >= 0) groups.insert(stream.group);
    hours += timeline.hours();
    period_s = timeline.period_s;
    for (const auto& [name, true_events] : timeline.true_events) {
      const auto column =
          first_column + (std::ranges::find(outputs, name, &RuleOutput::name) - outputs.begin());
      const rules::Intervals alarms = timeline.intervals_of(results, static_cast<int>(column));
      const rules::EventCounts tally = rules::match(alarms, true_events);
      counts[name] += tally;
      totals[name] += tally;
      const size_t marks = alarms.size() + true_events.size();
      if (marks == 0 || marks > kMostDrawnAlarms || drawn.size() == kMostDrawnEvents) continue;
      drawn.push_back(
          drawn_event({data.recordings[stream.recording].name, name, static_cast<float>(stream.start_s),
                       static_cast<float>(stream.start_s + stream.rows / data.rate_hz)},
                      timeline, stream.start_s + deployment.window.length / data.rate_hz, alarms));
    }
  }
  for (const auto& [name, tally] : totals)
    test_result.parts["event"].push_back(event_score(name, tally, period_s));
  test_result.plots["events"] = drawn;
  if (problem.task.metric == kEventMetric)
    test_result.units = {groups.size() == by_unit.size() ? "groups" : "recordings",
                         static_cast<int>(by_unit.size())};
  std::vector<EventUnit> units;
  units.reserve(by_unit.size());
  for (const auto& [unit, found] : by_unit) units.push_back(found);
  test_result.figures.merge(event_figures(units, period_s));
}

std::string event_charts(const TestResult& test) {
  return gallery("Events over time",
                 "A grey span is when a true event may be reported, and a stroke is a report.",
                 stored_list<DrawnEvent>(test.plots, "events"), event_plot, "single");
}

}  // namespace motesmith
