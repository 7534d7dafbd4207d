#include "windowed/outcomes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace motesmith {
namespace {

// The share of right answers, or its mean over the labels that occur.
double recall(const Outcomes& outcomes, std::span<const int> rows, bool by_label) {
  std::vector<double> right(outcomes.width()), seen(outcomes.width());
  for (const int row : rows) {
    const int label = outcomes.truths.labels[row];
    ++seen[by_label ? label : 0];
    right[by_label ? label : 0] += answer_of(outcomes.kind, outcomes.of(row)) == label;
  }
  double sum = 0;
  for (size_t i = 0; i < seen.size(); ++i) sum += seen[i] > 0 ? right[i] / seen[i] : 0;
  return sum / static_cast<double>(std::ssize(seen) - std::ranges::count(seen, 0));
}

double area_under_curve(const Outcomes& outcomes, std::span<const int> rows) {
  ScoreSeparation scores;
  for (const int row : rows) scores.add(outcomes.truths.labels[row] == 1, outcomes.outputs[row]);
  return scores.auc();
}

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

// r2 is each target's own, averaged. The others pool the targets' errors.
double error_metric(const Outcomes& outcomes, std::span<const int> rows, const std::string& metric) {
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
    total += metric == "r2" ? (spread > 0     ? 1 - squares / spread
                               : squares == 0 ? 1
                                              : 0)
                            : (metric == "mae" ? sizes : squares) / count;
  }
  total /= static_cast<double>(width);
  return metric == "rmse" ? std::sqrt(total) : total;
}

double metric_on(const Outcomes& outcomes, std::span<const int> rows, const std::string& metric) {
  if (outcomes.kind == Kind::classify) return recall(outcomes, rows, metric == "balanced_accuracy");
  if (outcomes.kind == Kind::multilabel) return multilabel_metric(outcomes, rows, metric);
  return outcomes.kind == Kind::anomaly ? area_under_curve(outcomes, rows)
                                        : error_metric(outcomes, rows, metric);
}

std::vector<Rows> grouped(std::span<const Window> windows,
                          const std::function<int(const Window&, int row)>& key) {
  std::map<int, Rows> by_key;
  for (int row = 0; row < std::ssize(windows); ++row) by_key[key(windows[row], row)].push_back(row);
  std::vector<Rows> groups;
  groups.reserve(by_key.size());
  for (auto& [name, rows] : by_key) groups.push_back(std::move(rows));
  return groups;
}

std::vector<Rows> segments_of(std::span<const Window> windows) {
  return grouped(windows, [](const Window& window, int) { return window.segment; });
}

std::vector<Rows> blocks_of(std::span<const Segment> segments, std::span<const Window> windows) {
  return grouped(windows, [&](const Window& window, int) { return segments[window.segment].unit; });
}

// Each label has an equal part in the mean, which its rows share.
Sampling share_by_label(size_t rows, size_t labels, const std::function<bool(int, size_t)>& concerns) {
  std::vector<double> counts(labels), cases(rows);
  for (int row = 0; row < std::ssize(cases); ++row) {
    for (size_t label = 0; label < labels; ++label) counts[label] += concerns(row, label) ? 1 : 0;
  }
  for (int row = 0; row < std::ssize(cases); ++row) {
    for (size_t label = 0; label < labels; ++label)
      cases[row] += concerns(row, label) ? 1 / counts[label] : 0;
  }
  return share_by_cases(std::move(cases));
}

Sampling sampling_of(const Outcomes& outcomes, const std::string& metric) {
  const size_t rows = outcomes.count(), width = outcomes.width();
  const Truths& truths = outcomes.truths;
  if (outcomes.kind == Kind::regress) return {metric == "r2" ? Range::below_one : Range::amount};
  if (outcomes.kind == Kind::anomaly)
    return share_between(rows, [&](int row) { return truths.labels[row] == 1; });
  if (metric == "balanced_accuracy") {
    return share_by_label(rows, width,
                          [&](int row, size_t label) { return std::cmp_equal(truths.labels[row], label); });
  }
  if (metric != "f1") return {};
  return share_by_label(rows, width, [&](int row, size_t label) {
    return truths.values[row * width + label] != 0 || outcomes.of(row)[label] > 0.5F;
  });
}

Measurer by_metric(const std::string& name, const Outcomes& outcomes) {
  return [&outcomes, name](std::span<const int> rows) {
    return Measures{{name, metric_on(outcomes, rows, name)}};
  };
}

}  // namespace

std::map<std::string, Figure> figures_by(const Measurer& measure, std::span<const Segment> segments,
                                         std::span<const Window> windows, const Samplings& samplings) {
  return figures_over(blocks_of(segments, windows), measure, samplings);
}

IndependentUnits independent_units_of(const Dataset& data, std::span<const Window> windows) {
  const size_t count = blocks_of(data.segments, windows).size();
  const auto count_by = [&](int Segment::*key) {
    return grouped(windows, [&](const Window& window, int) { return data.segments[window.segment].*key; })
        .size();
  };
  const auto name = [&] {
    if (!data.groups.empty() && count <= count_by(&Segment::group)) return "groups";
    if (count > count_by(&Segment::take)) return "blocks of time";
    return data.example_rows > 0 && count > count_by(&Segment::recording) ? "examples" : "recordings";
  };
  return {name(), static_cast<int>(count)};
}

double ScoreSeparation::auc() {
  for (std::vector<float>& side : scores_) std::ranges::sort(side);
  double wins = 0;
  size_t below = 0, not_above = 0;
  for (const float score : scores_[1]) {
    while (below < scores_[0].size() && scores_[0][below] < score) ++below;
    while (not_above < scores_[0].size() && scores_[0][not_above] <= score) ++not_above;
    wins += static_cast<double>(below + not_above) / 2;
  }
  return wins / static_cast<double>(scores_[0].size() * scores_[1].size());
}

float ScoreSeparation::level(double recall) {
  std::vector<float>& positives = scores_[1];
  if (positives.empty()) return NAN;
  const auto missed = static_cast<ptrdiff_t>((1 - recall) * static_cast<double>(positives.size()) + 1e-6);
  const auto nth = positives.begin() + std::min(missed, std::ssize(positives) - 1);
  std::nth_element(positives.begin(), nth, positives.end());
  return *nth;
}

double ScoreSeparation::false_positive_rate(double recall) {
  if (scores_[0].empty() || scores_[1].empty()) return NAN;
  const auto passed =
      std::ranges::count_if(scores_[0], [least = level(recall)](float score) { return score >= least; });
  return static_cast<double>(passed) / static_cast<double>(scores_[0].size());
}

Truths truths_of(const Dataset& data, std::span<const Window> windows, int length) {
  Truths truths;
  const size_t targets = data.targets.size();
  for (const Window& window : windows) {
    const Segment& segment = data.segments[window.segment];
    truths.labels.push_back(data.kind != Kind::anomaly                   ? segment.label
                            : data.labels[segment.label] == kNormalLabel ? 0
                                                                         : 1);
    const float* last = data.recordings[segment.recording].targets.data() +
                        (segment.first_row + window.offset + length - 1) * targets;
    truths.values.insert(truths.values.end(), last, last + targets);
  }
  return truths;
}

void Outcomes::append(const Outcomes& more) {
  kind = more.kind;
  std::ranges::copy(more.outputs, std::back_inserter(outputs));
  std::ranges::copy(more.truths.labels, std::back_inserter(truths.labels));
  std::ranges::copy(more.truths.values, std::back_inserter(truths.values));
}

int answer_of(Kind kind, std::span<const float> outputs) {
  if (kind == Kind::anomaly) return outputs[0] > 1 ? 1 : 0;
  return static_cast<int>(std::ranges::max_element(outputs) - outputs.begin());
}

double score_of(const Outcomes& outcomes, const std::string& metric) {
  return over_all(by_metric(metric, outcomes), outcomes.count()).at(metric);
}

std::vector<std::string> metrics_of(Kind kind) {
  const std::map<Kind, std::vector<std::string>> metrics{
      {Kind::classify, {"accuracy", "balanced_accuracy"}},
      {Kind::multilabel, {"f1", "exact_match", "label_accuracy"}},
      {Kind::anomaly, {"auc"}},
      {Kind::regress, {"r2", "rmse", "mae"}}};
  return metrics.at(kind);
}

std::map<std::string, Figure> figures_of(const Outcomes& outcomes, const Dataset& data,
                                         std::span<const Window> windows) {
  std::map<std::string, Figure> figures;
  const auto add = [&](const std::string& metric, const Outcomes& scored, std::span<const Window> own) {
    figures.merge(
        figures_by(by_metric(metric, scored), data.segments, own, {{metric, sampling_of(scored, metric)}}));
  };
  for (const std::string& metric : metrics_of(outcomes.kind)) add(metric, outcomes, windows);
  if (outcomes.kind != Kind::anomaly) return figures;

  Outcomes means{Kind::anomaly};
  std::vector<Window> firsts;
  for (std::span<const int> rows : segments_of(windows)) {
    double sum = 0;
    for (const int row : rows) sum += outcomes.outputs[row];
    means.append({Kind::anomaly,
                  {static_cast<float>(sum / static_cast<double>(rows.size()))},
                  {{outcomes.truths.labels[rows[0]]}}});
    firsts.push_back(windows[rows[0]]);
  }
  if (firsts.size() < windows.size()) add("recording_auc", means, firsts);
  return figures;
}

std::vector<std::vector<int>> confusion_of(const Outcomes& outcomes, size_t answers) {
  if (has_targets(outcomes.kind)) return {};
  std::vector confusion(answers, std::vector<int>(answers));
  for (size_t row = 0; row < outcomes.count(); ++row)
    ++confusion[outcomes.truths.labels[row]][answer_of(outcomes.kind, outcomes.of(row))];
  return confusion;
}

float threshold_of(const Outcomes& outcomes, double share) {
  const bool is_upper = outcomes.kind == Kind::anomaly;
  std::vector<float> values;
  for (size_t row = 0; row < outcomes.count(); ++row) {
    if (!is_upper || outcomes.truths.labels[row] == 0) values.push_back(std::ranges::max(outcomes.of(row)));
  }
  std::ranges::sort(values);
  const auto beyond = static_cast<size_t>(share * static_cast<double>(values.size()));
  return values[is_upper ? values.size() - 1 - beyond : beyond];
}

}  // namespace motesmith
