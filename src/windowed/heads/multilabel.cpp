#include <numeric>

#include "display/markup.h"
#include "display/plot.h"
#include "ops/ops.h"
#include "problem/part_score.h"
#include "windowed/heads/output_head.h"
#include "windowed/heads/threshold_curves.h"
#include "windowed/recipe.h"

namespace motesmith {
namespace {

// f1 is each label's own, averaged over those that are ever true or answered.
double multilabel_metric(const Outcomes& outcomes, std::span<const int> rows, const std::string& metric) {
  const size_t width = outcomes.width();
  std::vector<double> hits(width), errors(width);
  double exact = 0;
  for (const int row : rows) {
    bool is_exact = true;
    for (size_t label = 0; label < width; ++label) {
      const bool truth = outcomes.truths.values[row * width + label] != 0,
                 answer = outcomes.of(row)[label] > 0.5F;
      hits[label] += truth && answer;
      errors[label] += truth != answer;
      is_exact = is_exact && truth == answer;
    }
    exact += is_exact;
  }
  const auto count = static_cast<double>(rows.size());
  if (metric == "exact_match") return exact / count;
  if (metric == "label_accuracy")
    return 1 - std::reduce(errors.begin(), errors.end()) / (count * static_cast<double>(width));
  double sum = 0, labels = 0;
  for (size_t label = 0; label < width; ++label) {
    if (hits[label] + errors[label] == 0) continue;
    sum += 2 * hits[label] / (2 * hits[label] + errors[label]);
    ++labels;
  }
  return labels > 0 ? sum / labels : 1;
}

std::string precision_plot(const Trace& curve) {
  Plot plot(curve.name, share_scale("Recall"), share_scale("Precision"));
  // A threshold's precision holds for all the recall that it adds.
  Trace steps = curve;
  steps.x.insert(steps.x.begin(), 0);
  steps.x.pop_back();
  plot.stairs("front", steps);
  return plot.html();
}

// `one` has a single label's outcomes.
void add_label(const std::string& name, const Outcomes& one, TestResult& test) {
  const auto crossings = crossings_of(
      one.count(), [&](size_t row) { return std::pair(one.outputs[row], one.truths.values[row] != 0); });
  Crossing answered{};
  for (const Crossing& at : crossings) answered = at.threshold > 0.5 ? at : answered;
  const double truths = crossings.back().positives, answers = answered.positives + answered.negatives;
  test.parts["label"].push_back(part_score(name, static_cast<size_t>(truths),
                                           {{"precision", answered.positives / answers},
                                            {"recall", answered.positives / truths},
                                            {"f1", 2 * answered.positives / (answers + truths)}}));
  if (truths == 0) return;
  nlohmann::json& curves = test.plots["precision_curves"];
  if (curves.size() == kMostChartedOutputs) return;
  curves.push_back(curve_of(name, crossings, [](const Crossing& at, const Crossing& all) {
    return std::pair(at.positives / all.positives, at.positives / (at.positives + at.negatives));
  }));
}

// Several labels, each true or false on its own.
class Multilabel : public OutputHead {
 public:
  explicit Multilabel(const TaskKind& row)
      : OutputHead(row, {.model_outputs = TargetType::flags, .gives_probabilities = true}) {}

  std::vector<std::string> output_names(const Task& /*task*/, const Dataset& data) const override {
    return data.targets;
  }

  Loss loss() const override { return binary_loss; }

  TrainingTargets targets(const Candidate& /*candidate*/, const Truths& truths, std::span<const int> /*rows*/,
                          const LabelledRows* /*data*/) const override {
    return {truths.values,
            [](const Value&, const Value& logits) { return named(ops::logistic(logits), "probabilities"); }};
  }

  double score_rows(const Outcomes& outcomes, std::span<const int> rows,
                    const std::string& metric) const override {
    return multilabel_metric(outcomes, rows, metric);
  }

  Sampling sampling(const Outcomes& outcomes, const std::string& metric) const override {
    if (metric != "f1") return {};
    const size_t width = outcomes.width();
    return share_by_label(outcomes.count(), width, [&](int row, size_t label) {
      return outcomes.truths.values[row * width + label] != 0 || outcomes.of(row)[label] > 0.5F;
    });
  }

  void add_test_results(const Task& /*task*/, const TestedWindows& tested, TestResult& test) const override {
    for (size_t column = 0; column < tested.outcomes.width(); ++column)
      add_label(tested.labels.at(column), tested.outcomes.of_column(column), test);
  }

  void add_export_notes(const ProgramSetup& /*setup*/, ExportOptions& options) const override {
    options.labels_note = "Each output is the probability of one of these, which is true above 0.5.";
  }

  std::string charts(const TestResult& test) const override {
    return gallery("Precision against recall", "Of each label, as its threshold falls.",
                   stored_list<Trace>(test.plots, "precision_curves"), precision_plot);
  }

  void add_fields(const ProgramSetup& setup, std::span<const float> outputs,
                  Json& prediction) const override {
    Json& labels = prediction["true_labels"] = Json::array();
    for (size_t i = 0; i < setup.labels.size(); ++i) {
      if (outputs[i] > 0.5F) labels.push_back(setup.labels[i]);
    }
  }
};

}  // namespace

extern const HeadFactory kMultilabelHead = make_head<Multilabel>;

}  // namespace motesmith
