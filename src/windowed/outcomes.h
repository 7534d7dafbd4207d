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

  Truths of_rows(std::span<const int> rows) const;
};

// A program's outputs for some windows, and what is true of them.
struct Outcomes {
  std::vector<float> outputs;
  Truths truths;

  size_t count() const { return truths.labels.size(); }
  size_t width() const { return outputs.size() / count(); }
  std::span<const float> of(size_t window) const {
    return std::span(outputs).subspan(window * width(), width());
  }
  void append(const Outcomes& more);
  Outcomes of_rows(std::span<const int> rows) const;
  // One output and its target, where each output has one.
  Outcomes of_column(size_t column) const;
};

// Gives figures whose intervals treat each unit of the split as one block, since a unit's windows are alike.
std::map<std::string, Figure> figures_by(const Measurer& measure, std::span<const Segment> segments,
                                         std::span<const Window> windows, const Samplings& samplings = {});
// What those blocks are.
IndependentUnits independent_units_of(const Dataset& data, std::span<const Window> windows);

// The scores of some negatives and some positives, which should be the higher.
class ScoreSeparation {
 public:
  void add(bool is_positive, float score) { scores_[is_positive ? 1 : 0].push_back(score); }
  // The AUC is the chance that a positive scores above a negative, with ties as a half. It and the next are
  // NaN unless there are both.
  double auc();
  double false_positive_rate(double recall);
  // The highest threshold that this share of the positives reach.
  float level(double recall);

 private:
  std::array<std::vector<float>, 2> scores_;
};

// The index of the first of the largest.
int most_probable(std::span<const float> outputs);

// The rows of each segment that the windows come from.
std::vector<Rows> rows_by_segment(std::span<const Window> windows);

// For a mean over labels: each label has an equal part, which the rows that concern it share.
Sampling share_by_label(size_t rows, size_t labels, const std::function<bool(int, size_t)>& concerns);

}  // namespace motesmith
