#include "windowed/constraints/held_out.h"

#include <cmath>

#include "windowed/constraints/constraint_scoring.h"

namespace motesmith {
namespace {

Measures violation_measures(const Candidate& candidate, const FeatureMatrix& matrix, const HeldOut& pooled,
                            const HeldOutStreams* streams) {
  const Task& task = matrix.problem().task;
  if (candidate.conditions.keep_state) {
    const std::vector<Window>& windows = streams->timeline.windows;
    const float* signals = streams->signals ? streams->signals->data() : nullptr;
    return over_all(violation_measurer(task, candidate.conditions, windows, streams->outputs, signals),
                    windows.size());
  }
  std::vector<Window> windows;
  std::vector<float> signals;
  for (const int row : pooled.rows) {
    windows.push_back(matrix.windows()[row]);
    std::copy_n(matrix.data().context(row), matrix.data().context_width, std::back_inserter(signals));
  }
  return over_all(
      violation_measurer(task, candidate.conditions, windows, pooled.outcomes.outputs, signals.data()),
      windows.size());
}

}  // namespace

void HeldOut::append(const HeldOut& more) {
  outcomes.append(more.outcomes);
  energies.append(more.energies);
  std::ranges::copy(more.rows, std::back_inserter(rows));
  std::ranges::copy(more.unlabelled_energies, std::back_inserter(unlabelled_energies));
  std::ranges::copy(more.attack_outcomes, std::back_inserter(attack_outcomes));
}

HeldOut hold_out(const Candidate& candidate, const FeatureMatrix& matrix, const Fold& fold,
                 const FittedModel& model, const std::stop_token& cancel) {
  const WindowProblem& problem = matrix.problem();
  HeldOut seen{matrix.outcomes(model.graph, fold.scored, cancel), fold.scored};
  if (candidate.decision.threshold == Decision::Threshold::energy) {
    const Graph energy = energy_score(model.graph);
    seen.energies = matrix.outcomes(energy, fold.scored, cancel);
    seen.unlabelled_energies = run_model(energy, matrix.unlabelled(), fold.unlabelled_held_out, cancel);
  }
  if (problem.task.constraints.attack) {
    std::vector<Window> windows;
    for (const int row : even_sample(fold.held_out, kMostAttackedInFold))
      windows.push_back(matrix.windows()[row]);
    seen.attack_outcomes =
        attack_program(problem, whole_program(candidate, model),
                       chain(candidate.differentiable_features, model.twin), windows, cancel);
  }
  return seen;
}

float decision_threshold(const Candidate& candidate, const HeldOut& pooled) {
  const Decision& decision = candidate.decision;
  if (decision.threshold == Decision::Threshold::none || pooled.rows.empty()) return 0.5F;
  return threshold_for(*candidate.head, decision,
                       decision.threshold == Decision::Threshold::energy ? pooled.energies : pooled.outcomes);
}

Measures constraint_measures(const Candidate& candidate, const FeatureMatrix& matrix, const HeldOut& pooled,
                             const HeldOutStreams* streams) {
  const WindowProblem& problem = matrix.problem();
  const ConstraintSettings& all = problem.task.constraints;
  Measures measures;
  if (!all.rules.empty()) measures.merge(violation_measures(candidate, matrix, pooled, streams));
  if (all.auc) measures.merge(over_all(ranking_measurer(problem, pooled.outcomes), pooled.rows.size()));
  if (all.attack)
    measures.merge(over_all(robustness_measurer(pooled.attack_outcomes), pooled.attack_outcomes.size()));
  if (all.unknown == UnknownBy::woods) {
    const auto is_known = [level = decision_threshold(candidate, pooled)](float energy) {
      return energy >= level;
    };
    measures[kUnlabelledKnown] =
        static_cast<double>(std::ranges::count_if(pooled.unlabelled_energies, is_known)) /
        static_cast<double>(pooled.unlabelled_energies.size());
  }
  // The held-out windows may leave one undefined, and trials must still be ranked.
  for (auto& [name, value] : measures) value = std::isnan(value) ? 0.5 : value;
  return measures;
}

}  // namespace motesmith
