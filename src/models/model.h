#pragma once

#include <stop_token>

#include "train/labelled_rows.h"
#include "train/pruning.h"

namespace motesmith {

// Standardised inputs and their targets, row by row.
struct SolverData {
  std::span<const float> inputs, targets;
  std::stop_token cancel;
};

// An untrained backbone.
struct Model {
  // From standardised features to logits, standardised values, or an anomaly score.
  Graph network;
  Pruning pruning;

  // If set, this makes the network's output in place of gradient descent, and `network` is only the least
  // that it could cost.
  std::function<Value(const Value& x, const SolverData& solver_data)> solve;
  std::function<double(int rows)> solving_work;
  Loss loss;  // if not the kind's
  // If set, this writes the trained float network, scaling included, as rules over the named inputs.
  std::function<std::string(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                            const std::vector<std::string>& inputs, const std::vector<std::string>& labels)>
      read_out;
  bool is_sized_by_training = false;
  int64_t likely_growth_bytes = 0;  // of flash, beyond the least
};

}  // namespace motesmith
