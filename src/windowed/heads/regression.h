#pragma once

#include "windowed/heads/output_head.h"
#include "windowed/recipe.h"

namespace motesmith {

// Numbers, learned by their squared error. Other heads that give numbers build on it.
class Regression : public OutputHead {
 public:
  explicit Regression(const TaskKind& row, const HeadTraits& own = {.model_outputs = TargetType::numbers,
                                                                    .extrapolates = true,
                                                                    .drops_sentinels = true})
      : OutputHead(row, own) {}

  std::vector<std::string> output_names(const Task& /*task*/, const Dataset& data) const override {
    return data.targets;
  }
  Loss loss() const override { return squared_error_loss; }
  TrainingTargets targets(const Candidate& candidate, const Truths& truths, std::span<const int> rows,
                          const LabelledRows* data) const override;
  double score_rows(const Outcomes& outcomes, std::span<const int> rows,
                    const std::string& metric) const override;
  Sampling sampling(const Outcomes& outcomes, const std::string& metric) const override;
  void add_test_results(const Task& task, const TestedWindows& tested, TestResult& test) const override;
  void add_export_notes(const ProgramSetup& setup, ExportOptions& options) const override;
  std::string charts(const TestResult& test) const override;

 protected:
  // The weight of each target in the loss. Empty if they count alike.
  virtual std::vector<float> target_weights(const Point& /*point*/) const { return {}; }
};

}  // namespace motesmith
