#include "windowed/heads/regression.h"

#include <cmath>

#include "display/markup.h"
#include "display/plot.h"
#include "problem/part_score.h"
#include "train/scaling/target_coding.h"
#include "windowed/recipe.h"

namespace motesmith {
namespace {

std::string fit_plot(const Trace& fit) {
  const Bounds values = Bounds().add(fit.x).add(fit.y);
  Plot plot(fit.name, linear_scale("Truth", values), linear_scale("Output", values));
  for (size_t i = 0; i < fit.x.size(); ++i) plot.dot("sample", fit.x[i], fit.y.at(i));
  plot.diagonal();
  return plot.html("square");
}

}  // namespace

TrainingTargets Regression::targets(const Candidate& candidate, const Truths& truths,
                                    std::span<const int> rows, const LabelledRows* data) const {
  const Value& input = candidate.model.network.inputs.at(0);
  const int width = candidate.output_count();
  // A constraint sees only the model's outputs, so with one they must be the whole answer.
  const bool may_have_trend = traits.extrapolates && candidate.constraint_terms.empty();
  TargetCoding coding = may_have_trend && data
                            ? TargetCoding::fit(input, *data, truths.values, width, rows)
                            : TargetCoding(truths.values, width, rows, target_weights(candidate.point));
  if (may_have_trend && !data) coding.assume_trend(input);
  TrainingTargets made{
      .table = coding.coded(), .unit = coding.unit(), .needs_fine_outputs = coding.is_companded()};
  made.last_nodes = std::bind_front(&TargetCoding::decoded, std::move(coding));
  return made;
}

// R² is each target's own, averaged. The other metrics pool the targets' errors.
double Regression::score_rows(const Outcomes& outcomes, std::span<const int> rows,
                              const std::string& metric) const {
  const size_t width = outcomes.width();
  const auto count = static_cast<double>(rows.size());
  double total = 0;
  for (size_t target = 0; target < width; ++target) {
    double mean = 0, spread = 0, squares = 0, sizes = 0;
    for (const int row : rows) mean += outcomes.truths.values[row * width + target];
    mean /= count;
    for (const int row : rows) {
      const double truth = outcomes.truths.values[row * width + target],
                   error = outcomes.of(row)[target] - truth;
      spread += (truth - mean) * (truth - mean);
      squares += error * error;
      sizes += std::abs(error);
    }
    if (metric != "r2") {
      total += (metric == "mae" ? sizes : squares) / count;
    } else if (spread > 0) {
      total += 1 - squares / spread;
    } else if (squares == 0) {
      total += 1;
    }
  }
  total /= static_cast<double>(width);
  return metric == "rmse" ? std::sqrt(total) : total;
}

Sampling Regression::sampling(const Outcomes& /*outcomes*/, const std::string& metric) const {
  return {metric == "r2" ? Range::below_one : Range::amount};
}

void Regression::add_test_results(const Task& /*task*/, const TestedWindows& tested, TestResult& test) const {
  for (size_t column = 0; column < tested.outcomes.width(); ++column) {
    const Outcomes one = tested.outcomes.of_column(column);
    const std::string& name = tested.labels.at(column);
    test.parts["target"].push_back(part_score(name, one.count(), part_measures(one)));
    if (column >= kMostChartedOutputs) continue;
    PlotPoints points(one.count());
    for (size_t row = 0; row < points.size(); ++row) points[row] = {one.truths.values[row], one.outputs[row]};
    test.plots["fits"].push_back(trace_of(name, std::move(points)));
  }
}

void Regression::add_export_notes(const ProgramSetup& setup, ExportOptions& options) const {
  options.labels_note =
      setup.output_offsets.empty()
          ? "The outputs are these, in the units of the training data."
          : "The outputs are these, less the OUTPUT_LEVELS, which a float is too coarse to hold too.";
}

std::string Regression::charts(const TestResult& test) const {
  return gallery("Output against truth",
                 "An even sample of the test windows. A perfect output lies on the diagonal.",
                 stored_list<Trace>(test.plots, "fits"), fit_plot);
}

extern const HeadFactory kRegressionHead = make_head<Regression>;

}  // namespace motesmith
