#include <algorithm>
#include <cmath>
#include <utility>

#include "display/markup.h"
#include "display/plot.h"
#include "ops/ops.h"
#include "windowed/heads/output_head.h"
#include "windowed/heads/threshold_curves.h"
#include "windowed/window_problem.h"

namespace motesmith {
namespace {

// The share of right answers, or its mean over the labels that occur.
double mean_recall(const Outcomes& outcomes, std::span<const int> rows, bool by_label) {
  std::vector<double> right(outcomes.width()), seen(outcomes.width());
  for (const int row : rows) {
    const int label = outcomes.truths.labels[row];
    ++seen[by_label ? label : 0];
    right[by_label ? label : 0] += most_probable(outcomes.of(row)) == label;
  }
  double sum = 0;
  for (size_t i = 0; i < seen.size(); ++i) sum += seen[i] > 0 ? right[i] / seen[i] : 0;
  return sum / static_cast<double>(std::ssize(seen) - std::ranges::count(seen, 0));
}

// Returns the Brier score at the best of a few temperatures, so that it does not depend on calibration.
double least_brier_score(const Outcomes& outcomes, bool by_label) {
  std::vector<double> sizes(outcomes.width());
  for (const int label : outcomes.truths.labels) ++sizes[by_label ? label : 0];
  const auto parts = static_cast<double>(std::ssize(sizes) - std::ranges::count(sizes, 0));
  std::array<double, 4> scores{};
  std::vector<float> powers(outcomes.width());
  for (size_t row = 0; row < outcomes.count(); ++row) {
    const int label = outcomes.truths.labels[row];
    std::ranges::transform(outcomes.of(row), powers.begin(),
                           [](float probability) { return std::sqrt(std::max(probability, 1e-4F)); });
    for (double& score : scores) {
      double total = 0, squares = 0;
      const double own = powers[label];
      for (float& power : powers) {
        total += power;
        squares += power *= power;
      }
      score += (1 - 2 * own / total + squares / (total * total)) / (parts * sizes[by_label ? label : 0]);
    }
  }
  return std::ranges::min(scores);
}

std::string confidence_plot(const Trace& curve) {
  if (curve.x.size() < 2 || Bounds().add(curve.y).low == 1) return "";
  Plot plot("What refusing the least confident answers would buy", share_scale("Test windows answered"),
            linear_scale("Accuracy of those", Bounds{0.98, 1}.add(curve.y), percent_tick));
  plot.line("front", curve);
  return plot.html();
}

bool answers_unknown(const ProgramSetup& setup) {
  return stored_field<bool>(setup.details, "answers_unknown", false);
}

// One class for each window. With a threshold, one more output is the answer "unknown".
class Classification : public OutputHead {
 public:
  explicit Classification(const TaskKind& row)
      : OutputHead(
            row,
            {.model_outputs = TargetType::classes, .gives_probabilities = true, .picks_one_class = true}) {}

  std::vector<std::string> output_names(const Task& task, const Dataset& data) const override {
    std::vector<std::string> labels = data.labels;
    if (task.threshold_share) labels.emplace_back(kUnknownLabel);
    return labels;
  }

  void describe(const WindowProblem& problem, ProgramSetup& setup) const override {
    if (problem.task.threshold_share) setup.details["answers_unknown"] = true;
  }

  Loss loss() const override { return cross_entropy_loss; }

  TrainingTargets targets(const Candidate& candidate, const Truths& truths, std::span<const int> rows,
                          const LabelledRows* /*data*/) const override {
    return {class_targets(truths.labels, rows, candidate.output_count(), candidate.training.label_smoothing,
                          candidate.training.class_weights),
            [](const Value&, const Value& logits) { return named(ops::softmax(logits), "probabilities"); }};
  }

  double score_rows(const Outcomes& outcomes, std::span<const int> rows,
                    const std::string& metric) const override {
    return mean_recall(outcomes, rows, metric == "balanced_accuracy");
  }

  // A calibrated classifier's Brier score is about 1.4 times its error rate.
  std::optional<double> soft_score(const Outcomes& outcomes, const std::string& metric) const override {
    return 1 - least_brier_score(outcomes, metric == "balanced_accuracy") / 1.4;
  }

  Sampling sampling(const Outcomes& outcomes, const std::string& metric) const override {
    if (metric != "balanced_accuracy") return {};
    return share_by_label(outcomes.count(), outcomes.width(), [&](int row, size_t label) {
      return std::cmp_equal(outcomes.truths.labels[row], label);
    });
  }

  std::optional<int> answer(std::span<const float> outputs) const override { return most_probable(outputs); }

  // The accuracy against the share of windows that are answered, the most confident first.
  void add_test_results(const Task& /*task*/, const TestedWindows& tested, TestResult& test) const override {
    const Outcomes& outcomes = tested.outcomes;
    const auto crossings = crossings_of(outcomes.count(), [&](size_t row) {
      return std::pair(std::ranges::max(outcomes.of(row)),
                       most_probable(outcomes.of(row)) == outcomes.truths.labels[row]);
    });
    test.plots["confidence"] = curve_of("", crossings, [](const Crossing& at, const Crossing& all) {
      const double kept = at.positives + at.negatives;
      return std::pair(kept / (all.positives + all.negatives), at.positives / kept);
    });
  }

  void add_export_notes(const ProgramSetup& setup, ExportOptions& options) const override {
    if (!answers_unknown(setup)) return;
    options.labels_note =
        "The largest output is the answer. Each is a probability, but the last, which passes them where the "
        "input seems unknown.";
  }

  void add_summary(const Results& results, KindSummary& summary) const override {
    if (!answers_unknown(results.program())) return;
    summary.validation_note = " with no answer \"unknown\"";
    if (!results.test_result) return;
    int unknown = 0;
    for (const std::vector<int>& row : results.test_result->confusion) unknown += row.back();
    summary.test_facts.push_back(
        {"Threshold", with_commas(unknown) + " test windows were answered \"unknown\", and count as wrong"});
  }

  std::string charts(const TestResult& test) const override {
    return side_by_side(confidence_plot(stored_field<Trace>(test.plots, "confidence", Trace())), "wide");
  }

  std::vector<std::string> headings(const ProgramSetup& /*setup*/) const override {
    return {"Label", "Probability"};
  }

  std::vector<std::string> cells(const ProgramSetup& setup, std::span<const float> outputs) const override {
    return {setup.labels.at(most_probable(outputs)),
            percent(std::ranges::max(outputs.first(outputs.size() - (answers_unknown(setup) ? 1 : 0))))};
  }
};

}  // namespace

extern const HeadFactory kClassificationHead = make_head<Classification>;

}  // namespace motesmith
