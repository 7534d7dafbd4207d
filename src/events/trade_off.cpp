#include "events/trade_off.h"

#include <algorithm>

#include "compile/params.h"
#include "deploy/deployment.h"
#include "events/operating_point.h"
#include "rules/params.h"

namespace motesmith {
namespace {

constexpr int kDrawnSettings = 48;
// The curve ends at this many false alarms, so that the useful part of it is not squeezed against the axis.
constexpr int kMostDrawnFalseAlarms = 100;

}  // namespace

std::vector<float> AnsweredStream::results_of(const Graph& follow) const {
  std::vector<const float*> tables(inputs.size());
  std::ranges::transform(inputs, tables.begin(),
                         [](const std::vector<float>& table) { return table.data(); });
  return follow_over(timeline.windows, follow, tables);
}

rules::Intervals AnsweredStream::alarms_of(const Program& program, std::span<const float> results,
                                           const std::string& name) const {
  const std::vector<RuleOutput> outputs = rule_outputs(program);
  const auto column = program.entry(kRunEntry).graph.outputs[0]->type.count() +
                      (std::ranges::find(outputs, name, &RuleOutput::name) - outputs.begin());
  return timeline.intervals_of(results, static_cast<int>(column));
}

Trace trade_off(const WindowProblem& problem, const Program& program,
                const std::vector<AnsweredStream>& streams) {
  const rules::Script& script = problem.recipe.rule_set().script();
  const std::vector<ProgramParam> params = params_in(program.entry(kFollowEntry).graph);
  const auto param_of = [&](const Parameter& parameter) {
    return std::ranges::find_if(params, [&](const ProgramParam& param) {
      return rules::kParamPrefix + param.name == parameter.name;
    });
  };
  std::vector<Parameter> parameters = rules::parameters_of(script);
  std::erase_if(parameters, [&](const Parameter& parameter) { return param_of(parameter) == params.end(); });
  if (parameters.empty()) return {};
  const Parameter swept = std::ranges::min(
      parameters, {}, [&](const Parameter& parameter) { return rules::is_time(script, parameter.name); });
  ProgramParam param = *param_of(swept);
  std::vector<std::pair<double, double>> points;
  for (int step = 0; step <= kDrawnSettings; ++step) {
    param.value = real_at(ParamSweep(swept).at({}, 1.0 * step / kDrawnSettings), swept.name);
    const Program changed = with_param({{program.entry(kFollowEntry)}}, param.name, param);
    rules::EventCounts counts;
    double hours = 0;
    for (const AnsweredStream& stream : streams) {
      const std::vector<float> results = stream.results_of(changed.entry(kFollowEntry).graph);
      hours += stream.timeline.hours();
      for (const auto& [name, true_events] : stream.timeline.true_events)
        counts += rules::match(stream.alarms_of(program, results, name), true_events);
    }
    if (counts.false_alarms <= kMostDrawnFalseAlarms)
      points.emplace_back(counts.false_alarms / hours, 1 - counts.recall());
  }
  std::ranges::sort(points);
  PlotPoints front;
  for (const auto& point : points) {
    if (front.empty() || point.second < front.back().second) front.push_back(point);
  }
  return trace_of(param.name, front);
}

}  // namespace motesmith
