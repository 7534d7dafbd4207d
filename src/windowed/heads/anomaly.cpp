#include <fmt/core.h>
#include <cmath>

#include "base/statistics.h"
#include "display/markup.h"
#include "display/plot.h"
#include "ops/ops.h"
#include "windowed/heads/output_head.h"
#include "windowed/heads/threshold_curves.h"
#include "windowed/window_problem.h"

namespace motesmith {
namespace {

std::string roc_plot(const Trace& roc, const std::vector<std::vector<int>>& confusion) {
  if (roc.x.empty()) return "";
  Plot plot("ROC curve", share_scale("Normal windows that alarm"),
            share_scale("Anomalous windows that alarm"));
  plot.diagonal();
  plot.line("front", roc);
  const auto alarm_share = [&](size_t label) {
    const std::vector<int>& counts = confusion.at(label);
    return static_cast<double>(counts.at(1)) / (counts.at(0) + counts.at(1));
  };
  plot.dot("best", alarm_share(0), alarm_share(1));
  plot.key("best", "the shipped threshold");
  return plot.html();
}

std::string alarm_plot(const std::vector<Trace>& rates) {
  if (rates.empty()) return "";
  Bounds thresholds{1, 1};
  for (const Trace& rate : rates) thresholds.add(rate.x);
  Plot plot("What another threshold would do", log_scale("Threshold on the score", thresholds),
            share_scale("Test windows that alarm"));
  for (const Trace& rate : rates) {
    const char* style = rate.name == kNormalLabel ? "front" : "best";
    plot.line(style, rate);
    if (!rate.x.empty()) plot.key(style, rate.name);
  }
  plot.mark_x(1, "shipped");
  return plot.html();
}

std::string alarms_text(const std::vector<std::vector<int>>& confusion) {
  const auto total = [&](size_t label) { return confusion.at(label).at(0) + confusion.at(label).at(1); };
  const std::string of_normal = fmt::format("alarms on {} of {} normal test windows",
                                            with_commas(confusion.at(0).at(1)), with_commas(total(0)));
  if (total(1) == 0) return of_normal + "; the test data has no anomalies, and so no AUC";
  return fmt::format("{}, and on {} of {} anomalous ones", of_normal, with_commas(confusion[1][1]),
                     with_commas(total(1)));
}

// A score that grows as a window is less like the normal ones. It is scaled so that the threshold is 1. Label
// 0 is normal, and label 1 is any anomaly.
class AnomalyScore : public OutputHead {
 public:
  explicit AnomalyScore(const TaskKind& row)
      : OutputHead(row,
                   {.model_outputs = TargetType::anomalies, .is_one_class = true, .drops_sentinels = true}) {}

  Truths truths(const Dataset& data, std::span<const Window> windows, int length) const override {
    Truths found = OutputHead::truths(data, windows, length);
    for (int& label : found.labels) label = data.labels[label] == kNormalLabel ? 0 : 1;
    return found;
  }

  std::vector<std::string> output_names(const Task& /*task*/, const Dataset& /*data*/) const override {
    return {kOutputName};
  }

  void describe(const WindowProblem& problem, ProgramSetup& setup) const override {
    setup.labels = {kNormalLabel, "anomaly"};
    if (problem.makes_faults) setup.details["makes_faults"] = true;
  }

  void add_starts(const FrontEnd& /*front_end*/, Starts& starts) const override {
    for (const int bands : {32, 64}) {
      starts.add("gaussian", "bands", 0, "none",
                 {{"features.fft_size", 8 * bands},
                  {"features.fft_bands", bands},
                  {"features.mel_bands", bands},
                  {"features.frame_ms", bands},
                  {"components", bands}});
    }
    for (const char* input : {"features", "raw"}) {
      starts.add("gaussian", input, kTimeFeatures, "none");
      starts.add("autoencoder", input, kBroadFeatures, "none");
      starts.add("gaussian", input, kBroadFeatures, "none", {{"components", 64}});
    }
    starts.add("gaussian", "features", 1, "none", {{"components", 0}});
    for (const int clusters : {1, 16})
      starts.add("gaussian", "features", 1, "none", {{"components", 32}, {"clusters", clusters}});
    starts.add("conv_autoencoder", "raw", kBasicFeatures, "none");
  }

  Loss loss() const override { return own_loss; }

  TrainingTargets targets(const Candidate& /*candidate*/, const Truths& /*truths*/,
                          std::span<const int> /*rows*/, const LabelledRows* /*data*/) const override {
    return {};
  }

  double score_rows(const Outcomes& outcomes, std::span<const int> rows,
                    const std::string& /*metric*/) const override {
    ScoreSeparation scores;
    for (const int row : rows) scores.add(outcomes.truths.labels[row] == 1, outcomes.outputs[row]);
    return scores.auc();
  }

  Sampling sampling(const Outcomes& outcomes, const std::string& /*metric*/) const override {
    return share_between(outcomes.count(), [&](int row) { return outcomes.truths.labels[row] == 1; });
  }

  // It adds the AUC of the recordings' mean scores.
  std::map<std::string, Figure> figures(const Outcomes& outcomes, const Dataset& data,
                                        std::span<const Window> windows) const override {
    std::map<std::string, Figure> found = OutputHead::figures(outcomes, data, windows);
    Outcomes means;
    std::vector<Window> firsts;
    for (const Rows& rows : rows_by_segment(windows)) {
      double sum = 0;
      for (const int row : rows) sum += outcomes.outputs[row];
      means.append({{static_cast<float>(sum / static_cast<double>(rows.size()))},
                    {{outcomes.truths.labels[rows[0]]}}});
      firsts.push_back(windows[rows[0]]);
    }
    if (firsts.size() == windows.size()) return found;
    for (const auto& [metric, figure] : OutputHead::figures(means, data, firsts))
      found["recording_" + metric] = figure;
    return found;
  }

  // A recording is often all normal or all faulty, and then has no AUC.
  Measures part_measures(const Outcomes& outcomes) const override {
    Measures measures = OutputHead::part_measures(outcomes);
    const std::vector<std::vector<int>> counts = confusion(outcomes, 2);
    for (const auto& [name, label] : {std::pair("false_positive_rate", 0), {"recall", 1}}) {
      if (const double seen = counts[label][0] + counts[label][1]; seen > 0)
        measures[name] = counts[label][1] / seen;
    }
    return measures;
  }

  std::optional<int> answer(std::span<const float> outputs) const override { return outputs[0] > 1 ? 1 : 0; }

  // That share of the normal windows lie above it.
  float threshold(const Outcomes& outcomes, double share) const override {
    std::vector<float> scores;
    for (size_t row = 0; row < outcomes.count(); ++row) {
      if (outcomes.truths.labels[row] == 0) scores.push_back(outcomes.outputs[row]);
    }
    return nth_smallest(scores,
                        scores.size() - 1 - static_cast<size_t>(share * static_cast<double>(scores.size())));
  }

  void add_test_results(const Task& /*task*/, const TestedWindows& tested, TestResult& test) const override {
    const Outcomes& outcomes = tested.outcomes;
    auto crossings = crossings_of(outcomes.count(), [&](size_t row) {
      return std::pair(outcomes.outputs[row], outcomes.truths.labels[row] == 1);
    });
    crossings.insert(crossings.begin(), Crossing{INFINITY, 0, 0});
    test.plots["roc"] = curve_of("", crossings, [](const Crossing& at, const Crossing& all) {
      return std::pair(at.negatives / all.negatives, at.positives / all.positives);
    });
    const Trace normal = curve_of(kNormalLabel, crossings, [](const Crossing& at, const Crossing& all) {
      return std::pair(at.threshold, at.negatives / all.negatives);
    });
    const Trace anomalous = curve_of("anomalous", crossings, [](const Crossing& at, const Crossing& all) {
      return std::pair(at.threshold, at.positives / all.positives);
    });
    test.plots["alarm_rates"] = std::vector{normal, anomalous};
  }

  void add_export_notes(const ProgramSetup& /*setup*/, ExportOptions& options) const override {
    options.labels = {kOutputName};
    options.labels_note =
        "The output grows as a window is less like the normal ones. Above 1, it is an anomaly.";
  }

  void add_summary(const Results& results, KindSummary& summary) const override {
    summary.subject = "An anomaly detector";
    if (stored_field<bool>(results.program().details, "makes_faults", false))
      summary.validation_note = " against simulated faults";
    if (results.test_result)
      summary.test_facts.push_back({"Threshold", alarms_text(results.test_result->confusion)});
  }

  std::string charts(const TestResult& test) const override {
    return side_by_side(roc_plot(stored_field<Trace>(test.plots, "roc", Trace()), test.confusion) +
                            alarm_plot(stored_list<Trace>(test.plots, "alarm_rates")),
                        "wide");
  }

  std::vector<std::string> headings(const ProgramSetup& /*setup*/) const override {
    return {"Label", "Score"};
  }

  std::vector<std::string> cells(const ProgramSetup& setup, std::span<const float> outputs) const override {
    return {setup.labels.at(answer(outputs).value()), OutputHead::cells(setup, outputs).at(0)};
  }

 private:
  static constexpr const char* kOutputName = "anomaly_score";
};

}  // namespace

extern const HeadFactory kAnomalyHead = make_head<AnomalyScore>;

}  // namespace motesmith
