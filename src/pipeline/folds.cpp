#include "pipeline/folds.h"

namespace motesmith {
namespace {

constexpr size_t kFewWindows = 3000, kEnoughHeldOut = 500;

}  // namespace

std::vector<Fold> validation_folds(const WindowProblem& problem, const Material& material) {
  const std::vector<int>& rows = material.learnable();
  std::vector<Window> windows;
  windows.reserve(rows.size());
  for (const int row : rows) windows.push_back(material.windows()[row]);
  const bool is_dear = is_sound_or_image(problem.data.medium);
  const Folds assigned = assign_folds(problem.data, windows, is_dear || rows.size() < kFewWindows ? 5 : 3,
                                      problem.task.search.strategy.seed);
  std::vector<Fold> folds;
  for (size_t held_out = 0; std::ssize(folds) < assigned.count &&
                            !(is_dear && problem.data.events.empty() && held_out >= kEnoughHeldOut);) {
    Fold fold;
    for (size_t i = 0; i < rows.size(); ++i)
      (assigned.of_window[i] == std::ssize(folds) ? fold.held_out : fold.training).push_back(rows[i]);
    fold.scored = fold.held_out;
    std::ranges::copy(material.anomalies(), std::back_inserter(fold.scored));
    held_out += fold.held_out.size();
    folds.push_back(std::move(fold));
  }
  return folds;
}

}  // namespace motesmith
