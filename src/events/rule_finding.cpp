#include "events/rule_finding.h"

#include <fmt/core.h>

#include "base/text.h"
#include "rules/params.h"
#include "windowed/training/timeline.h"

namespace motesmith {
namespace {

// Lengthens the name until it differs from all of the user's names, in any letter case. With `ending`, none
// of those may start with the name and that ending.
std::string unused_name(const WindowProblem& problem, std::string name, const char* ending = nullptr) {
  std::vector<std::string> taken = problem.head->output_names(problem.task, problem.data);
  std::ranges::copy(problem.data.channels, std::back_inserter(taken));
  for (const rules::Statement& statement : problem.recipe.rule_set().script().statements)
    taken.push_back(statement.name);
  const auto clashes = [&](const std::string& other) {
    return ending ? lower_case(other).starts_with(lower_case(name) + ending)
                  : lower_case(other) == lower_case(name);
  };
  while (std::ranges::any_of(taken, clashes)) name += "_";
  return name;
}

std::string steady_class(const WindowProblem& problem, size_t label) {
  return unused_name(problem, rules::name_for("is_", problem.data.labels, label));
}

// What a perfect classifier would give: the label that began last before the middle of each window.
std::vector<float> perfect_outputs(const WindowProblem& problem, const Timeline& timeline, int length) {
  const Dataset& data = problem.data;
  std::map<std::pair<int, int>, int> labels;
  for (const Segment& segment : data.segments) labels[{segment.recording, segment.first_row}] = segment.label;
  const size_t width = problem.head->output_names(problem.task, data).size();
  std::vector<float> outputs(timeline.windows.size() * width);
  for (size_t row = 0; row < timeline.windows.size(); ++row) {
    const Segment& stream = data.streams[timeline.windows[row].segment];
    auto found =
        labels.upper_bound({stream.recording, stream.first_row + timeline.windows[row].offset + length / 2});
    if (found != labels.begin() && std::prev(found)->first.first == stream.recording) --found;
    outputs[row * width + found->second] = 1;
  }
  return outputs;
}

}  // namespace

Shortlists find_rules(const WindowProblem& problem) {
  const RuleSet& rule_set = problem.recipe.rule_set();
  const std::vector<std::string> holes = rules::holes_of(rule_set.script());
  if (holes.empty() || problem.task.rules.reasoner == Reasoner::learned) return {};
  const Candidate candidate = problem.recipe.build(problem.recipe.starts().at(0), 0);
  const Timeline timeline(problem.data, candidate.window, problem.task.rules.tolerance_s,
                          std::not_fn(&Segment::test));
  const std::vector<float> outputs = perfect_outputs(problem, timeline, candidate.window.length);
  const rules::Translation rules =
      rule_set.translated(rule_set.script(), {}, candidate.features.inputs[0], candidate.period_s);

  rules::SynthesisJob job{{}, timeline.recorded, {}, timeline.period_s, problem.task.rules.depth};
  for (size_t label = 0; label < problem.data.labels.size(); ++label)
    job.conditions.push_back(
        {steady_class(problem, label), timeline.intervals_of(outputs, static_cast<int>(label))});
  Shortlists shortlists;
  for (const rules::Statement& statement : rule_set.script().statements) {
    if (statement.kind == rules::Statement::Kind::definition && rules.is_condition(statement.name)) {
      const auto [signals, follow, no_fix] = rules.reasoning({statement.name});
      const Table table =
          signals ? problem.features->streamed(candidate, signals, timeline.windows, {}) : nullptr;
      const std::vector<float> results =
          follow_over(timeline.windows, follow, {outputs.data(), table ? table->data() : nullptr});
      job.conditions.push_back(
          {statement.name, timeline.intervals_of(results, follow.outputs[0]->type.count() - 1)});
    } else if (std::ranges::count(holes, statement.name) > 0) {
      job.events = timeline.true_events.at(statement.name);
      job.prefix = unused_name(problem, statement.name, "_time") + "_time";
      shortlists[statement.name] = rules::synthesise(job);
    }
  }
  return shortlists;
}

rules::Script with_found_rule(const WindowProblem& problem, const rules::Script& script,
                              const std::string& output, const rules::Synthesised& rule) {
  const auto is_above = [&](const std::string& name) { return script.find(name) != nullptr; };
  const std::string steady = unused_name(problem, "steady");
  std::string lines;
  for (size_t label = 0; label < problem.data.labels.size(); ++label) {
    const std::string name = steady_class(problem, label);
    if (std::ranges::count(rule.conditions, name) > 0 && !is_above(name))
      lines +=
          fmt::format("{} = {} debounced {}\n", name, rules::written(problem.data.labels[label]), steady);
  }
  const double period_s = problem.shapes[0].stride / problem.data.rate_hz;
  if (!lines.empty() && !is_above(steady))
    lines.insert(0, fmt::format("param {} = {:.3g}s in {:.3g}s..{:.3g}s\n", steady, 2 * period_s, period_s,
                                6 * period_s));
  return rules::with_rule(
      script, output, (script.find(output)->extent.first > 0 ? "\n" : "") + lines + rule.params, rule.rule);
}

}  // namespace motesmith
