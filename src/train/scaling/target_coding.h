#pragma once

#include <optional>

#include "train/labelled_rows.h"
#include "train/scaling/distribution.h"

namespace motesmith {

// This encodes a regression's targets for training, and decodes the model's outputs to values again.
//
// A heavy-tailed target is companded, so that its error is relative. A linear trend in float is then taken
// off, and the model learns the standardised residual. The trend carries the answer beyond the training
// range, where trees and int8 layers level off, and leaves all their 256 int8 values for what it cannot
// explain.
class TargetCoding {
 public:
  // This coding only standardises. `values` has `width` for each window, and `weights`, if any, multiply the
  // coded ones.
  TargetCoding(std::span<const float> values, int width, std::span<const int> rows,
               std::span<const float> weights);
  // Fits a coding with companding and a trend, where they help. `x` stands for the data's rows.
  static TargetCoding fit(const Value& x, const LabelledRows& data, std::span<const float> values, int width,
                          std::span<const int> rows);
  // Adds the trend that `fit` usually finds, with random weights, so that its cost can be measured before
  // training.
  void assume_trend(const Value& x);

  // Returns the coded targets of each window.
  const std::vector<float>& coded() const { return coded_; }
  // Builds the targets' values, from the model's input and its output.
  Value decoded(const Value& x, const Value& output) const;
  bool is_companded() const;
  // Returns the usual change in the values when an output changes by 1, unless they are companded.
  double unit() const;

 private:
  TargetCoding() = default;
  void standardize(std::span<const double> rest, std::span<const int> rows, std::span<const float> weights,
                   std::span<const double> floors);

  std::vector<float> coded_, means_, standard_deviations_;
  std::vector<Companding> compandings_;
  float companded_limit_ = 0;
  std::optional<Graph> trend_;
};

}  // namespace motesmith
