#pragma once

#include <span>
#include <stop_token>
#include <vector>

namespace motesmith {

struct LinearProblem {
  int width = 0, outputs = 0;
  // Row by row. For classes, a row of targets has the row's weight at its class, and zeros elsewhere.
  std::span<const float> inputs, targets;
  // Each recorded row has a group, such as its person. Any further rows are augmented copies of those.
  std::span<const int> groups;
  bool has_classes = false;
  bool has_flags = false;  // If set, each target is 0 or 1, and its output is a logit.
};

struct LinearOptions {
  // If set, this is linear discriminant analysis, in which the penalty shrinks the classes' shared
  // covariance.
  bool is_discriminant = false;
  // Only this many blocks of consecutive inputs keep their weights, unless it is 0.
  int kept_blocks = 0, block = 1;
};

struct LinearModel {
  std::vector<float> weights;  // The layout is [width][outputs].
  std::vector<float> biases;
};

// Fits a ridge regression in closed form. Exact leave-one-group-out predictions choose the penalty and, for
// classes and flags, the temperature that makes the outputs logits.
LinearModel fit_linear(const LinearProblem& problem, const LinearOptions& options,
                       const std::stop_token& cancel = {});

// Estimates the multiplications that it takes.
double linear_work(int rows, int width, const LinearOptions& options);

}  // namespace motesmith
