#include "windowed/training/cross_validation.h"

#include "base/error.h"
#include "base/parallel.h"
#include "windowed/ensemble.h"
#include "windowed/training/feature_matrix.h"
#include "windowed/training/fitting.h"

namespace motesmith {
namespace {

constexpr size_t kScaleRows = 512;

using RowsByGroup = std::map<int, std::vector<int>>;

// Gives each group's outcomes under a fit to all the others.
std::map<int, Outcomes> left_out_outcomes(const WindowProblem& problem, const Trial& trial,
                                          const std::vector<Window>& windows,
                                          const RowsByGroup& rows_by_group, int jobs) {
  const Dataset& data = problem.data;
  Candidate candidate = problem.candidate_at(trial.params);
  candidate.training.options.epochs = trial.epochs;
  const auto group_of = [&](int row) { return data.segments[windows[row].segment].group; };
  const OutputHead& head = *problem.head;
  const FeatureMatrix matrix(problem, candidate, windows, false, {});
  std::map<int, Outcomes> outcomes;
  std::vector<std::function<void()>> fits;
  for (const auto& entry : rows_by_group) {
    std::vector<int> others = matrix.learnable();
    std::erase_if(others, [&](int row) { return group_of(row) == entry.first; });
    if (others.empty()) {
      throw InputError("data",
                       "group " + data.groups[entry.first] + " has all the windows that can be trained on",
                       "Add normal recordings of the other groups.");
    }
    fits.emplace_back([&, others, result = &outcomes[entry.first]] {
      const FittedModel model = fit_model(candidate, matrix, fold_of(matrix, others), {});
      *result = matrix.outcomes(model.graph, entry.second, {});
      if (!head.traits.is_one_class) return;
      // Each fit's errors have a scale of their own, which must not count when the groups are pooled.
      const float usual =
          head.threshold(matrix.outcomes(model.graph, even_sample(others, kScaleRows), {}), 0.5);
      for (float& score : result->outputs) score /= usual > 0 ? usual : 1;
    });
  }
  in_parallel(static_cast<int>(fits.size()), jobs, [&](int fit) { fits[fit](); });
  return outcomes;
}

}  // namespace

CrossValidation leave_each_group_out(const WindowProblem& problem, const std::vector<Trial>& members,
                                     int jobs) {
  const Dataset& data = problem.data;
  const WindowShape shape = problem.recipe.shape_at(members.at(0).params);
  std::vector<Window> windows = cut_windows(data, shape, Split::train);
  std::ranges::copy(cut_windows(data, shape, Split::test), std::back_inserter(windows));
  RowsByGroup rows_by_group;
  for (int row = 0; row < std::ssize(windows); ++row)
    rows_by_group[data.segments[windows[row].segment].group].push_back(row);
  if (data.groups.empty() || rows_by_group.size() < 2) {
    throw InputError("data", "it does not have two groups, so none can be left out",
                     "Name the people or devices with {group} in data.files, or with a group column.");
  }

  std::vector<std::map<int, Outcomes>> of_members;
  of_members.reserve(members.size());
  for (const Trial& member : members)
    of_members.push_back(left_out_outcomes(problem, member, windows, rows_by_group, jobs));
  std::map<int, Outcomes> outcomes = of_members[0];
  for (auto& [group, mean] : outcomes) {
    std::vector<std::span<const float>> outputs;
    outputs.reserve(members.size());
    for (const auto& own : of_members) outputs.emplace_back(own.at(group).outputs);
    mean.outputs = mean_outputs(outputs);
  }

  const OutputHead& head = *problem.head;
  CrossValidation result;
  Outcomes pooled;
  std::vector<Window> in_order;
  for (const auto& [group, rows] : rows_by_group) {
    result.groups.push_back({data.groups[group], static_cast<int>(rows.size()),
                             data.segments[windows[rows[0]].segment].test,
                             head.score(outcomes.at(group), problem.task.window_metric)});
    pooled.append(outcomes.at(group));
    for (const int row : rows) in_order.push_back(windows[row]);
  }
  result.figures = head.figures(pooled, data, in_order);
  return result;
}

}  // namespace motesmith
