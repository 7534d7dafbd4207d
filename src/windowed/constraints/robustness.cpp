#include "windowed/constraints/robustness.h"

#include <cmath>

#include "base/cancel.h"
#include "compile/interpreter.h"
#include "train/scaling/distribution.h"

namespace motesmith {

AttackOptions attack_options_of(const Task& task, const Dataset& data) {
  const std::optional<AttackConstraint>& attack = task.constraints.attack;
  if (!attack) return {};
  AttackOptions attack_options{.steps = attack->steps};
  for (size_t c = 0; c < data.channels.size(); ++c) {
    std::vector<float> readings;
    for (const Segment& segment : data.segments) {
      for (int row = 0; !segment.test && row < segment.rows; ++row)
        readings.push_back(data.row(segment, row)[c]);
    }
    attack_options.bounds.push_back(
        static_cast<float>(attack->bound * distribution_of(readings).standard_deviation));
  }
  return attack_options;
}

std::vector<AttackOutcome> attack_program(const WindowProblem& problem, const Program& program,
                                          const Graph& twin, std::span<const Window> windows,
                                          const std::stop_token& cancel) {
  constexpr int kAtOnce = 16;
  const Dataset& data = problem.data;
  const size_t samples = twin.inputs[0]->type.count(), classes = data.labels.size();
  Plan gradients(input_gradient_graph(twin), kAtOnce);
  Interpreter host(compile(program));
  const auto answer_to = [&](std::span<const float> readings) {
    host.call(kRunEntry, program_input(readings, data, problem.recipe.count_scales()).data());
    return most_probable(host.floats());
  };
  Random random(0);
  std::vector<AttackOutcome> attack_outcomes;
  while (attack_outcomes.size() < windows.size()) {
    throw_if_cancelled(cancel);
    const auto part = windows.subspan(attack_outcomes.size(),
                                      std::min<size_t>(kAtOnce, windows.size() - attack_outcomes.size()));
    std::vector<float> clean, targets(part.size() * classes);
    for (size_t i = 0; i < part.size(); ++i) {
      const Segment& segment = data.segments[part[i].segment];
      std::copy_n(data.row(segment, part[i].offset), samples, std::back_inserter(clean));
      targets[i * classes + segment.label] = 1;
    }
    std::vector<float> moved = clean;
    attack(gradients, problem.attack_options, moved, targets, part.size(), random);
    for (size_t i = 0; i < part.size(); ++i) {
      const int before = answer_to({&clean[i * samples], samples}),
                after = answer_to({&moved[i * samples], samples});
      attack_outcomes.push_back(
          {before == after && after == data.segments[part[i].segment].label, before == after});
    }
  }
  return attack_outcomes;
}

Measurer robustness_measurer(const std::vector<AttackOutcome>& attack_outcomes) {
  return [&attack_outcomes](std::span<const int> rows) {
    const auto share = [&](bool AttackOutcome::*outcome) {
      return static_cast<double>(
                 std::ranges::count_if(rows, [&](int row) { return attack_outcomes[row].*outcome; })) /
             static_cast<double>(rows.size());
    };
    return Measures{{kAttackedAccuracy, share(&AttackOutcome::is_right_both_times)},
                    {kAgreement, share(&AttackOutcome::agrees)}};
  };
}

}  // namespace motesmith
