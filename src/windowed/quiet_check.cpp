#include "windowed/quiet_check.h"

#include <fmt/core.h>

#include "base/text.h"
#include "data/alarms/quiet.h"
#include "deploy/stream_runner.h"

namespace motesmith {

std::string quiet_objection(const WindowProblem& problem, const Program& program, WindowShape shape) {
  constexpr int kResults = 40;
  const Dataset& data = problem.data;
  if (data.quiet_label < 0) return "";
  const std::vector<RuleOutput> outputs = rule_outputs(program);
  const auto alarm = std::ranges::find(outputs, data.detected, &RuleOutput::name);
  const size_t classes = program.entry(kRunEntry).graph.outputs[0]->type.count();
  const int results = alarm == outputs.end() ? 2 : kResults;
  const StreamRunner run = host_stream(program);
  // The training data has such inputs too, from other seeds.
  for (const QuietInput& input : quiet_inputs(data, shape.length + (results - 1) * shape.stride, 0)) {
    const std::vector<float> values =
        run(program_input(input.samples, data, problem.recipe.count_scales()), {});
    for (size_t at = 0; at < values.size(); at += values.size() / results) {
      const auto answer = static_cast<size_t>(most_probable(std::span(values).subspan(at, classes)));
      if (alarm != outputs.end() && values[at + classes + (alarm - outputs.begin())] != 0)
        return fmt::format("quiet input: {} raises the alarm", input.name);
      if (alarm == outputs.end() && answer < data.labels.size() &&
          std::cmp_not_equal(answer, data.quiet_label) && !means_nothing(data.labels[answer]))
        return fmt::format("quiet input: {} is taken for {}", input.name, in_quotes(data.labels[answer]));
    }
  }
  return "";
}

}  // namespace motesmith
