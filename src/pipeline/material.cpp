#include "pipeline/material.h"

#include <cmath>

#include "base/cancel.h"
#include "compile/interpreter.h"

namespace motesmith {
namespace {

// Features run a value at a time, where training has whole vectors.
constexpr double kFeatureWorkWeight = 20;
constexpr size_t kLeastUnlabelledKept = 8192;

}  // namespace

double feature_work(const Candidate& candidate, size_t windows) {
  return kFeatureWorkWeight * static_cast<double>(count_work(candidate.features) * windows);
}

std::vector<float> run_head(const Graph& head, const LabelledRows& data, std::span<const int> rows,
                            const std::stop_token& cancel) {
  Interpreter host(compile(head));
  std::vector<float> outputs;
  for (const int row : rows) {
    throw_if_cancelled(cancel);
    const std::array<const void*, 2> inputs{data.row(row), data.context(row)};
    host.call(kRunEntry, std::span(inputs).first(head.inputs.size()));
    std::ranges::copy(host.floats(), std::back_inserter(outputs));
  }
  return outputs;
}

Material::Material(const WindowProblem& problem, const Candidate& candidate, std::vector<Window> windows,
                   FeatureCache& features, bool makes_faults, const std::stop_token& cancel)
    : problem_(problem),
      kind_(candidate.kind),
      windows_(std::move(windows)),
      truths_(truths_of(problem.data, windows_, candidate.window.length)),
      variants_(features.variants(candidate, windows_, cancel)),
      data_{candidate.features.outputs[0]->type.count()},
      work_(feature_work(candidate, windows_.size() * variants_.size())) {
  for (const Table& table : variants_) data_.variants.push_back(table->data());
  for (int row = 0; row < std::ssize(windows_); ++row)
    (kind_ == Kind::anomaly && truths_.labels[row] == 1 ? anomalies_ : learnable_).push_back(row);
  if (makes_faults) faulty_ = features.faulty(candidate, windows_, cancel);
  if (const Table signals = features.signals(candidate, problem.data, windows_, cancel)) {
    data_.context_width = candidate.conditions.signals->type.count();
    data_.contexts = borrowed_.emplace_back(signals)->data();
  }
  if (!problem.unlabelled.segments.empty()) add_unlabelled(candidate, features, cancel);
}

// They are augmented as the labelled ones are, or a network could tell the two apart by that.
void Material::add_unlabelled(const Candidate& candidate, FeatureCache& features,
                              const std::stop_token& cancel) {
  const Dataset& data = problem_.unlabelled;
  const std::vector<Window> windows = even_sample(cut_windows(data, candidate.window, Side::train),
                                                  std::max(2 * windows_.size(), kLeastUnlabelledKept));
  for (const Window& window : windows) unlabelled_groups_.push_back(data.segments[window.segment].group);
  unlabelled_ = {.width = data_.width, .context_width = data_.context_width};
  for (const Table& table : features.unlabelled(candidate, windows, variants_.size(), cancel))
    unlabelled_.variants.push_back(borrowed_.emplace_back(table)->data());
  if (const Table signals = features.signals(candidate, data, windows, cancel))
    unlabelled_.contexts = borrowed_.emplace_back(signals)->data();
  work_ *= 1 + static_cast<double>(windows.size()) / static_cast<double>(windows_.size());
}

Outcomes Material::run_on(std::span<const int> rows, const Runner& run) const {
  Outcomes outcomes{kind_, run(data_)};
  const size_t targets = truths_.values.size() / windows_.size();
  for (const int row : rows) {
    outcomes.truths.labels.push_back(truths_.labels[row]);
    std::ranges::copy(std::span(truths_.values).subspan(row * targets, targets),
                      std::back_inserter(outcomes.truths.values));
  }
  if (faulty_) outcomes.append({kind_, run({data_.width, {faulty_->data()}}), {std::vector(rows.size(), 1)}});
  if (!std::ranges::all_of(outcomes.outputs, [](float output) { return std::isfinite(output); }))
    throw Diverged();
  return outcomes;
}

Outcomes Material::outcomes(const Graph& head, std::span<const int> rows,
                            const std::stop_token& cancel) const {
  return run_on(rows, [&](const LabelledRows& data) { return run_head(head, data, rows, cancel); });
}

Outcomes Material::float_outcomes(const Graph& head, std::span<const int> rows) const {
  return run_on(rows, [&](const LabelledRows& data) { return run_rows(head, data, rows); });
}

}  // namespace motesmith
