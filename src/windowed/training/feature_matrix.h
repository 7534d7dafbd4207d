#pragma once

#include "windowed/outcomes.h"
#include "windowed/training/feature_cache.h"

namespace motesmith {

// A model's outputs for each of `rows`, by the device's kernels. One that decodes also gets their contexts.
std::vector<float> run_model(const Graph& model, const LabelledRows& data, std::span<const int> rows,
                             const std::stop_token& cancel);

// The features that a candidate's front end gives for some windows, with their truths. Models are fitted and
// scored on it. Thread-safe.
class FeatureMatrix {
 public:
  // With `makes_faults`, each window is also scored with a simulated fault.
  FeatureMatrix(const WindowProblem& problem, const Candidate& candidate, std::vector<Window> windows,
                bool makes_faults, const std::stop_token& cancel);

  const WindowProblem& problem() const { return problem_; }
  const std::vector<Window>& windows() const { return windows_; }
  const LabelledRows& data() const { return data_; }
  const LabelledRows& unlabelled() const { return unlabelled_; }
  // The group of each of those rows, or -1.
  const std::vector<int>& unlabelled_groups() const { return unlabelled_groups_; }
  const Truths& truths() const { return truths_; }
  // The rows that may be trained on, and the anomalies of a one-class task, which may not. A row that holds a
  // sentinel is in neither.
  const std::vector<int>& learnable() const { return learnable_; }
  const std::vector<int>& anomalies() const { return anomalies_; }
  double work() const { return work_; }

  // By the device's kernels.
  Outcomes outcomes(const Graph& model, std::span<const int> rows, const std::stop_token& cancel) const;
  // The same, on one changed copy of each window.
  using Shifted = std::function<Outcomes(const Graph& model, std::span<const int> rows)>;
  Shifted shifted(Candidate candidate, const Augmentation& shifts, const std::stop_token& cancel) const;
  // Of a float model, by the trainer's.
  Outcomes float_outcomes(const Graph& model, std::span<const int> rows) const;

 private:
  using Runner = std::function<std::vector<float>(const LabelledRows& data)>;
  Outcomes run_on(std::span<const int> rows, const Runner& run) const;

  LabelledRows borrow(FeatureRows rows);
  void add_unlabelled(const Candidate& candidate, const std::stop_token& cancel);

  const WindowProblem& problem_;

  std::vector<Window> windows_;
  Truths truths_;
  std::vector<int> learnable_, anomalies_;
  std::optional<LabelledRows> faulty_;
  std::vector<Table> borrowed_;  // what the rows point into
  LabelledRows data_, unlabelled_;
  std::vector<int> unlabelled_groups_;
  double work_;
};

}  // namespace motesmith
