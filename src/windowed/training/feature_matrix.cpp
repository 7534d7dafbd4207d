#include "windowed/training/feature_matrix.h"

#include <cmath>

#include "base/cancel.h"
#include "compile/interpreter.h"
#include "windowed/training/sentinels.h"

namespace motesmith {
namespace {

constexpr size_t kLeastUnlabelledKept = 8192;

}  // namespace

std::vector<float> run_model(const Graph& model, const LabelledRows& data, std::span<const int> rows,
                             const std::stop_token& cancel) {
  Interpreter host(compile(model, Placing::first_fit));
  std::vector<float> outputs, features(data.width);
  for (const int row : rows) {
    throw_if_cancelled(cancel);
    data.copy_row(row, 0, features.data());
    const std::array<const void*, 2> inputs{features.data(), data.context(row)};
    host.call(kRunEntry, std::span(inputs).first(model.inputs.size()));
    std::ranges::copy(host.floats(), std::back_inserter(outputs));
  }
  return outputs;
}

FeatureMatrix::FeatureMatrix(const WindowProblem& problem, const Candidate& candidate,
                             std::vector<Window> windows, bool makes_faults, const std::stop_token& cancel)
    : problem_(problem),

      windows_(std::move(windows)),
      truths_(problem.head->truths(problem.data, windows_, candidate.window.length)),
      data_(borrow(problem_.features->variants(candidate, windows_, cancel))),
      work_(data_.variants.back() ? feature_work(candidate, windows_.size() * data_.variants.size()) : 0) {
  for (int row = 0; row < std::ssize(windows_); ++row)
    (problem.head->traits.is_one_class && truths_.labels[row] == 1 ? anomalies_ : learnable_).push_back(row);
  learnable_ = without_sentinels(problem, windows_, candidate.window.length, std::move(learnable_));
  if (makes_faults) faulty_ = borrow(problem_.features->faulty(candidate, windows_, cancel));
  if (const Table signals = problem_.features->signals(candidate, problem.data, windows_, cancel)) {
    data_.context_width = candidate.conditions.signals->type.count();
    data_.contexts = borrowed_.emplace_back(signals)->data();
  }
  if (!problem.unlabelled.segments.empty()) add_unlabelled(candidate, cancel);
}

LabelledRows FeatureMatrix::borrow(FeatureRows rows) {
  std::ranges::move(rows.tables, std::back_inserter(borrowed_));
  return std::move(rows.data);
}

// Unlabelled windows are augmented as the labelled ones are, or a network could tell the two apart by that.
void FeatureMatrix::add_unlabelled(const Candidate& candidate, const std::stop_token& cancel) {
  const Dataset& data = problem_.unlabelled;
  const std::vector<Window> windows = even_sample(cut_windows(data, candidate.window, Split::train),
                                                  std::max(2 * windows_.size(), kLeastUnlabelledKept));
  for (const Window& window : windows) unlabelled_groups_.push_back(data.segments[window.segment].group);
  unlabelled_ = borrow(problem_.features->unlabelled(candidate, windows, data_.variants.size(), cancel));
  unlabelled_.context_width = data_.context_width;
  if (const Table signals = problem_.features->signals(candidate, data, windows, cancel))
    unlabelled_.contexts = borrowed_.emplace_back(signals)->data();
  work_ *= 1 + static_cast<double>(windows.size()) / static_cast<double>(windows_.size());
}

Outcomes FeatureMatrix::run_on(std::span<const int> rows, const Runner& run) const {
  Outcomes outcomes{run(data_), truths_.of_rows(rows)};
  if (faulty_) outcomes.append({run(*faulty_), {std::vector(rows.size(), 1)}});
  if (!std::ranges::all_of(outcomes.outputs, [](float output) { return std::isfinite(output); }))
    throw Diverged();
  return outcomes;
}

Outcomes FeatureMatrix::outcomes(const Graph& model, std::span<const int> rows,
                                 const std::stop_token& cancel) const {
  return run_on(rows, [&](const LabelledRows& data) { return run_model(model, data, rows, cancel); });
}

FeatureMatrix::Shifted FeatureMatrix::shifted(Candidate candidate, const Augmentation& shifts,
                                              const std::stop_token& cancel) const {
  candidate.training.augmentation = shifts;
  FeatureRows changed = problem_.features->changed(candidate, windows_, cancel);
  return [this, changed, cancel](const Graph& model, std::span<const int> rows) {
    return Outcomes{run_model(model, changed.data, rows, cancel), truths_.of_rows(rows)};
  };
}

Outcomes FeatureMatrix::float_outcomes(const Graph& model, std::span<const int> rows) const {
  return run_on(rows, [&](const LabelledRows& data) { return run_rows(model, data, rows); });
}

}  // namespace motesmith
