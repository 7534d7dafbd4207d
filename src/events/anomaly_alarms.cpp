#include "events/anomaly_alarms.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/statistics.h"
#include "base/text.h"
#include "deploy/stream_runner.h"
#include "problem/intervals.h"

namespace motesmith {
namespace {

constexpr const char* kPersistence = "persistence";

int result_count(int rows, WindowShape window) {
  return rows < window.length ? 0 : (rows - window.length) / window.stride + 1;
}

// A single knock is in every window that overlaps it, and must raise no alarm. But the alarm must be able to
// rise well within a recording.
int usual_persistence(const Dataset& data, WindowShape window) {
  std::vector<int> results;
  for (const Segment& stream : data.streams) {
    if (!stream.test) results.push_back(result_count(stream.rows, window));
  }
  if (results.empty()) return 0;
  const int overlapping = (window.length + window.stride - 1) / window.stride;
  const int usual = median(results, Middle::lower);
  return usual < 2 ? 0 : std::min(overlapping + 1, (usual + 1) / 2);
}

struct AlarmCounts {
  double normal_hours = 0, false_alarms = 0, anomalies = 0, found = 0;
};

// Only the results whose windows lie wholly in the segment count. An alarm that is on as a normal segment
// begins was raised by what came before, and is not false.
void count_alarms(const Dataset& data, const Segment& segment, int first_row, WindowShape window,
                  const std::vector<bool>& alarms, AlarmCounts& counts) {
  const int first = (first_row + window.stride - 1) / window.stride,
            end = result_count(first_row + segment.rows, window);
  if (first >= end) return;
  if (data.labels[segment.label] != kNormalLabel) {
    ++counts.anomalies;
    if (std::count(alarms.begin() + first, alarms.begin() + end, true) > 0) ++counts.found;
    return;
  }
  counts.normal_hours += (end - first) * (window.stride / data.rate_hz) / 3600;
  for (int result = first; result < end; ++result) {
    if (alarms[result] && (result == 0 || !alarms[result - 1])) ++counts.false_alarms;
  }
}

std::map<std::string, Figure> alarm_figures(const std::vector<AlarmCounts>& units) {
  const auto measure = [&](std::span<const int> chosen) {
    AlarmCounts sum;
    for (const int unit : chosen) {
      sum = {sum.normal_hours + units[unit].normal_hours, sum.false_alarms + units[unit].false_alarms,
             sum.anomalies + units[unit].anomalies, sum.found + units[unit].found};
    }
    Measures measures;
    if (sum.normal_hours > 0) measures[kFalseAlarmRate] = sum.false_alarms / sum.normal_hours;
    measures[kHours] = sum.normal_hours;
    if (sum.anomalies > 0) measures[kEventRecall] = sum.found / sum.anomalies;
    return measures;
  };
  Samplings samplings{{kFalseAlarmRate, {Range::rate}}, {kHours, {Range::exact}}};
  std::vector<double> cases;
  for (const AlarmCounts& unit : units) {
    samplings[kFalseAlarmRate].hours += unit.normal_hours;
    cases.push_back(unit.anomalies);
  }
  samplings[kEventRecall] = share_by_cases(cases);
  return figures_over(units.size(), measure, samplings);
}

}  // namespace

std::optional<rules::Script> with_default_alarm(const WindowProblem& problem, WindowShape window) {
  const RuleSet& rule_set = problem.recipe.rule_set();
  const Dataset& data = problem.data;
  if (!rule_set.outputs().empty() || !problem.task.streaming || data.rate_hz == 0) return std::nullopt;
  std::vector<std::string> names = data.channels;
  for (const rules::Statement& statement : rule_set.script().statements)
    names.push_back(lower_case(statement.name));
  const int results = usual_persistence(data, window);
  if (results == 0 || std::ranges::count(names, kAlarmOutput) + std::ranges::count(names, kPersistence) > 0)
    return std::nullopt;
  const double period_s = window.stride / data.rate_hz;
  return rules::with_more(
      rule_set.script(),
      {"the default alarm",
       fmt::format("param {0} = {2:.3g}s in {3:.3g}s..{4:.3g}s\noutput {1} = anomaly_score > 1 for {0}\n",
                   kPersistence, kAlarmOutput, results * period_s, period_s, 10 * results * period_s)});
}

void test_alarms(const WindowProblem& problem, const Deployment& deployment, TestResult& test) {
  const Dataset& data = problem.data;
  const std::vector<RuleOutput> outputs = rule_outputs(deployment.program);
  const auto output = std::ranges::find(outputs, kAlarmOutput, &RuleOutput::name);
  if (output == outputs.end() || !output->is_truth || data.rate_hz == 0) return;
  // A result has the score, and then the rules' outputs.
  const size_t width = 1 + outputs.size(), column = 1 + (output - outputs.begin());
  std::vector<std::vector<bool>> alarms(data.streams.size());
  std::multimap<int, int> streams_of_recording;
  for (int index = 0; index < std::ssize(data.streams); ++index)
    streams_of_recording.emplace(data.streams[index].recording, index);
  in_parallel(static_cast<int>(data.streams.size()), problem.cores(),
              [&, run = host_stream(deployment.program)](int index) {
                const Segment& stream = data.streams[index];
                if (!stream.test) return;
                const std::vector<float> results =
                    run(program_input(data, stream, 0, stream.rows, problem.recipe.count_scales()), {});
                for (size_t at = column; at < results.size(); at += width)
                  alarms[index].push_back(results[at] != 0);
              });
  std::map<int, AlarmCounts> by_unit;
  for (const Segment& segment : data.segments) {
    for (auto [at, end] = streams_of_recording.equal_range(segment.recording); segment.test && at != end;
         ++at) {
      const Segment& stream = data.streams[at->second];
      const int first_row = segment.first_row - stream.first_row;
      if (stream.test && first_row >= 0 && first_row + segment.rows <= stream.rows)
        count_alarms(data, segment, first_row, deployment.window, alarms[at->second], by_unit[segment.unit]);
    }
  }
  std::vector<AlarmCounts> units;
  units.reserve(by_unit.size());
  for (const auto& [unit, counts] : by_unit) units.push_back(counts);
  if (!units.empty()) test.figures.merge(alarm_figures(units));
}

}  // namespace motesmith
