#include "windowed/training/folds.h"

#include "data/alarms/detection.h"

namespace motesmith {
namespace {

constexpr size_t kFewWindows = 3000, kEnoughHeldOut = 500;

}  // namespace

Fold fold_of(const FeatureMatrix& matrix, std::vector<int> training) {
  std::set<int> groups{-1};
  for (const int row : training)
    groups.insert(matrix.problem().data.segments[matrix.windows()[row].segment].group);
  Fold fold{std::move(training)};
  for (int row = 0; row < std::ssize(matrix.unlabelled_groups()); ++row)
    (groups.contains(matrix.unlabelled_groups()[row]) ? fold.unlabelled : fold.unlabelled_held_out)
        .push_back(row);
  return fold;
}

std::vector<Fold> validation_folds(const WindowProblem& problem, const FeatureMatrix& matrix) {
  const std::vector<int>& rows = matrix.learnable();
  if (const Mixing* mixing = problem.data.mixing.get()) {
    Fold fold;
    for (const int row : rows) {
      const bool is_out =
          problem.data.segments[matrix.windows()[row].segment].unit == mixing->validation_unit;
      (is_out ? fold.held_out : fold.training).push_back(row);
    }
    fold.scored = fold.held_out;
    return {fold};
  }
  std::vector<Window> windows;
  windows.reserve(rows.size());
  for (const int row : rows) windows.push_back(matrix.windows()[row]);
  const bool is_expensive = problem.is_expensive();
  const Folds assigned =
      assign_folds(problem.data, windows, is_expensive || rows.size() < kFewWindows ? 5 : 3,
                   problem.task.search.strategy.seed);
  std::vector<Fold> folds;
  for (size_t held_out = 0; std::ssize(folds) < assigned.count &&
                            !(is_expensive && problem.data.events.empty() && held_out >= kEnoughHeldOut);) {
    std::vector<int> training, others;
    for (size_t i = 0; i < rows.size(); ++i)
      (assigned.of_window[i] == std::ssize(folds) ? others : training).push_back(rows[i]);
    Fold fold = fold_of(matrix, training);
    fold.held_out = others;
    // Unlabelled windows of no group are held out in stretches, since neighbours overlap.
    const std::vector<int>& groups = matrix.unlabelled_groups();
    for (const int row : std::exchange(fold.unlabelled, {})) {
      const bool is_out =
          groups[row] < 0 && int64_t{row} * assigned.count / std::ssize(groups) == std::ssize(folds);
      (is_out ? fold.unlabelled_held_out : fold.unlabelled).push_back(row);
    }
    fold.scored = fold.held_out;
    std::ranges::copy(matrix.anomalies(), std::back_inserter(fold.scored));
    held_out += fold.held_out.size();
    folds.push_back(std::move(fold));
  }
  return folds;
}

}  // namespace motesmith
