#pragma once

#include <array>
#include <functional>
#include <span>

#include "data/windows.h"
#include "problem/intervals.h"

namespace motesmith {

// What is true of some windows. For anomaly detection, label 0 is normal and 1 is any anomaly.
struct Truths {
  std::vector<int> labels;
  std::vector<float> values;  // the targets, window by window
};

Truths truths_of(const Dataset& data, std::span<const Window> windows, int length);

// A program's outputs for some windows, and what is true of them.
struct Outcomes {
  Kind kind = Kind::classify;
  std::vector<float> outputs;
  Truths truths;

  size_t count() const { return truths.labels.size(); }
  size_t width() const { return outputs.size() / count(); }
  std::span<const float> of(size_t window) const {
    return std::span(outputs).subspan(window * width(), width());
  }
  void append(const Outcomes& more);
};

// Into Setup::labels: the first of the most probable, or whether a score passes 1.
int answer_of(Kind kind, std::span<const float> outputs);

std::vector<std::string> metrics_of(Kind kind);
// Of any of the kind's metrics. NaN where the windows leave it undefined.
double score_of(const Outcomes& outcomes, const std::string& metric);

// With intervals that take each unit of the split as one block, since its windows are alike.
std::map<std::string, Figure> figures_by(const Measurer& measure, std::span<const Segment> segments,
                                         std::span<const Window> windows, const Samplings& samplings = {});
// What those blocks are.
IndependentUnits independent_units_of(const Dataset& data, std::span<const Window> windows);

// The scores of some negatives and some positives, which should be the higher.
class ScoreSeparation {
 public:
  void add(bool is_positive, float score) { scores_[is_positive ? 1 : 0].push_back(score); }
  // The chance that a positive is above a negative, with ties as a half. These two are NaN unless there are
  // both.
  double auc();
  double false_positive_rate(double recall);
  // The highest that this share of the positives reach.
  float level(double recall);

 private:
  std::array<std::vector<float>, 2> scores_;
};

// Each of the kind's metrics that is defined.
std::map<std::string, Figure> figures_of(const Outcomes& outcomes, const Dataset& data,
                                         std::span<const Window> windows);

std::vector<std::vector<int>> confusion_of(const Outcomes& outcomes, size_t answers);

// What `share` of the windows lie beyond: the normal ones' scores above it, or a classifier's confidence
// below.
float threshold_of(const Outcomes& outcomes, double share);

}  // namespace motesmith
