#include "events/event_scoring.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/alarms/detection.h"
#include "deploy/stream_runner.h"
#include "events/event_report.h"
#include "events/trade_off.h"

namespace motesmith {
namespace {

constexpr size_t kMostDrawnEvents = 24, kMostDrawnAlarms = 2000, kMostListedErrors = 20;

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
  if (part.count > 0) part.measures[kEventRecall] = tally.recall();
  if (tally.hits + tally.false_alarms > 0) part.measures[kEventPrecision] = tally.precision();
  if (part.count + tally.false_alarms > 0) part.measures[kEventMetric] = tally.f1();
  if (tally.hits > 0) part.measures[kDelay] = period_s * tally.delay / tally.hits;
  return part;
}

// Lists a stream's errors with the times at which a user can find them. If the event is also a class, each
// has that class's highest probability near it, by which the worst can be told.
void add_errors(const Dataset& data, const Timeline& timeline, const std::string& name,
                const rules::EventErrors& errors, std::span<const float> results, double window_s,
                TestResult& test) {
  const Segment& stream = data.streams[timeline.windows[0].segment];
  const size_t width = results.size() / timeline.ticks.size();
  const auto label = static_cast<size_t>(std::ranges::find(data.labels, name) - data.labels.begin());
  const auto error_at = [&](double tick, double before_s, rules::Interval near) {
    const auto [file, time_s] =
        recorded_place(data, stream, stream.start_s + window_s + tick * timeline.period_s - before_s);
    PartScore error{file, 1, {{"time_s", time_s}}};
    for (int at = std::max(near.first, 0);
         label < data.labels.size() && at < std::min<int64_t>(near.end, std::ssize(timeline.ticks)); ++at)
      error.measures["probability"] =
          std::max<double>(error.measures["probability"], results[at * width + label]);
    return error;
  };
  // A mixed stream has many clips, and an alarm comes at the end of the one that raised it.
  const double lag_s = data.mixing ? window_s / 3 : 0;
  const auto reach = static_cast<int>(window_s / timeline.period_s / 2) + 1;
  for (const int tick : errors.false_alarms)
    test.parts[kFalseAlarmParts].push_back(error_at(tick, lag_s, {tick - reach, tick + reach}));
  for (const int index : errors.misses) {
    const rules::TrueEvent& missed = timeline.true_events.at(name)[index];
    test.parts[kMissParts].push_back(error_at(missed.start, data.mixing ? -1e-3 : 0, missed.allowed));
  }
}

// The rules run apart from the model, so that they can run again with other params.
std::vector<AnsweredStream> answered_test_streams(const WindowProblem& problem,
                                                  const Deployment& deployment) {
  const Dataset& data = problem.data;
  std::vector<AnsweredStream> streams;
  for (const Segment& stream : data.streams) {
    if (stream.test && stream.rows >= deployment.window.length)
      streams.push_back({{data, deployment.window, problem.task.rules.tolerance_s,
                          [&](const Segment& other) { return &other == &stream; }}});
  }
  Program model = deployment.program;
  std::erase_if(model.entries, [](const Entry& entry) { return entry.name == kFollowEntry; });
  const std::vector<Value>& outputs = model.entry(kRunEntry).graph.outputs;
  in_parallel(static_cast<int>(streams.size()), problem.cores(), [&, run = host_stream(model)](int index) {
    auto& [timeline, inputs] = streams[index];
    const Segment& stream = data.streams[timeline.windows[0].segment];
    const std::vector<float> values =
        run(program_input(data, stream, 0, stream.rows, problem.recipe.count_scales()), {});
    inputs.resize(outputs.size());
    for (auto at = values.begin(); at != values.end();) {
      for (size_t i = 0; i < outputs.size(); at += outputs[i++]->type.count())
        inputs[i].insert(inputs[i].end(), at, at + outputs[i]->type.count());
    }
  });
  return streams;
}

void keep_worst_errors(TestResult& test) {
  for (const char* kind : {kFalseAlarmParts, kMissParts}) {
    if (!test.parts.contains(kind)) continue;
    std::vector<PartScore>& errors = test.parts.at(kind);
    const double sign = kind == kMissParts ? 1 : -1;
    std::ranges::stable_sort(errors, {}, [&](const PartScore& error) {
      return error.measures.contains("probability") ? sign * error.measures.at("probability") : 0;
    });
    // Mixed streams hold each sound several times.
    for (const PartScore& error : std::exchange(errors, {})) {
      const auto is_same = [&](const PartScore& listed) {
        return listed.name == error.name &&
               std::abs(listed.measures.at("time_s") - error.measures.at("time_s")) < 1;
      };
      if (errors.size() < kMostListedErrors && std::ranges::none_of(errors, is_same)) errors.push_back(error);
    }
  }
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
          {kEventRecall, all.recall()},
          {kEventPrecision, all.precision()},
          {kHours, hours},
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
    if (all.hits + all.false_alarms == 0) measures.erase(kEventPrecision);
    if (all.hits + all.misses == 0) {
      measures.erase(kEventMetric);
      measures.erase(kEventRecall);
    }
    return measures;
  };
  Samplings samplings{{"events", {Range::exact}},
                      {kHours, {Range::exact}},
                      {kDelay, {Range::amount}},
                      {kFalseAlarmRate, {Range::rate}}};
  std::map<std::string, std::vector<double>> cases;
  std::vector<double> events(units.size()), alarms(units.size());
  for (size_t unit = 0; unit < units.size(); ++unit) {
    samplings[kFalseAlarmRate].hours += units[unit].hours * units[unit].distinct_share;
    for (const auto& [name, tally] : units[unit].counts) {
      cases.try_emplace(name, units.size()).first->second[unit] = cases_of(tally);
      events[unit] += tally.hits + tally.misses;
      alarms[unit] += tally.hits + tally.false_alarms;
    }
  }
  samplings[kEventRecall] = share_by_cases(events);
  samplings[kEventPrecision] = share_by_cases(alarms);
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
  const Program& program = deployment.program;
  const std::vector<AnsweredStream> streams = answered_test_streams(problem, deployment);
  std::map<int, EventUnit> by_unit;
  std::vector<DrawnEvent> drawn;
  CountsByEvent totals;
  std::set<int> groups;
  double period_s = 0;
  for (const AnsweredStream& answered : streams) {
    const Timeline& timeline = answered.timeline;
    const Segment& stream = data.streams[timeline.windows[0].segment];
    const std::vector<float> results = answered.results_of(program.entry(kFollowEntry).graph);
    auto& [counts, hours, distinct_share] = by_unit[stream.unit];
    if (stream.group >= 0) groups.insert(stream.group);
    hours += timeline.hours();
    period_s = timeline.period_s;
    for (const auto& [name, true_events] : timeline.true_events) {
      const rules::Intervals alarms = answered.alarms_of(program, results, name);
      rules::EventErrors errors;
      const rules::EventCounts tally = rules::match(alarms, true_events, &errors);
      add_errors(data, timeline, name, errors, results, deployment.window.length / data.rate_hz, test_result);
      counts[name] += tally;
      totals[name] += tally;
      const size_t marks = alarms.size() + true_events.size();
      if (data.mixing || marks == 0 || marks > kMostDrawnAlarms || drawn.size() == kMostDrawnEvents) continue;
      drawn.push_back(
          drawn_event({data.recordings[stream.recording].name, name, static_cast<float>(stream.start_s),
                       static_cast<float>(stream.start_s + stream.rows / data.rate_hz)},
                      timeline, stream.start_s + deployment.window.length / data.rate_hz, alarms));
    }
  }
  int event_count = 0;
  for (const auto& [name, tally] : totals) {
    test_result.parts["event"].push_back(event_score(name, tally, period_s));
    event_count += tally.hits + tally.misses;
  }
  test_result.plots["events"] = drawn;
  test_result.plots["trade_off"] = trade_off(problem, program, streams);
  keep_worst_errors(test_result);
  // The constant answer is never to raise an alarm.
  if (scores_events(problem.task.metric) && event_count > 0)
    test_result.baselines.push_back({kConstantBaseline, 0, {{problem.task.metric, {}}}});
  if (scores_events(problem.task.metric))
    test_result.units = {groups.size() == by_unit.size() ? "groups"
                         : data.mixing                   ? "sets of clips"
                                                         : "recordings",
                         static_cast<int>(by_unit.size())};
  std::vector<EventUnit> units;
  units.reserve(by_unit.size());
  for (const auto& [unit, found] : by_unit) units.push_back(found);
  if (data.mixing) {
    double hours = 0;
    for (const EventUnit& unit : units) hours += unit.hours;
    for (EventUnit& unit : units)
      unit.distinct_share = std::clamp(data.mixing->test_source_hours / hours, 1e-3, 1.0);
    test_result.plots[kSourceHours] = data.mixing->test_source_hours;
  }
  test_result.figures.merge(event_figures(units, period_s));
}

}  // namespace motesmith
