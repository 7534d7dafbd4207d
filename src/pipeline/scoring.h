#pragma once

#include <span>

#include "data/windows.h"
#include "study/records.h"

namespace motesmith {

// What is true of some windows. For anomaly detection, label 0 is normal and 1 is any anomaly.
struct Truths {
  std::vector<int> labels;
  std::vector<float> values;  // a regression's targets, window by window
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

// Of accuracy, balanced_accuracy, auc, r2, rmse or mae. NaN where the windows leave it undefined.
double score_of(const Outcomes& outcomes, const std::string& metric);

// What `measure` gives for all the blocks, but for NaNs, with intervals from drawing as many again at random.
std::map<std::string, Figure> resampled(size_t blocks,
                                        const std::function<Measures(std::span<const int>)>& measure);

// Each of the kind's metrics that is defined. Neighbouring windows are alike, so intervals come from
// resampling whole groups or recordings, unless there are too few.
std::map<std::string, Figure> figures_of(const Outcomes& outcomes, const Dataset& data,
                                         std::span<const Window> windows);

std::vector<std::vector<int>> confusion_of(const Outcomes& outcomes, size_t answers);

// What `share` of the windows lie beyond: the normal ones' scores above it, or a classifier's confidence
// below.
float threshold_of(const Outcomes& outcomes, double share);

}  // namespace motesmith
