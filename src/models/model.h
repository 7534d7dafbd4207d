#pragma once

#include <stop_token>

#include "train/labelled_rows.h"
#include "train/pruning.h"

namespace motesmith {

// This holds standardised inputs and their targets, row by row.
struct SolverData {
  std::span<const float> inputs, targets;
  // Each recorded row has its unit of the split. Any further rows are augmented copies of those.
  std::span<const int> units;
  std::stop_token cancel;
};

// A model is an untrained backbone.
struct Model {
  // The network maps standardised features to logits, standardised values, or an anomaly score.
  Graph network;
  Pruning pruning;

  // If set, this fits the network's output in place of gradient descent. `network` is then only a lower bound
  // on its cost.
  std::function<Value(const Value& x, const SolverData& solver_data)> solve;
  std::function<double(int rows)> solving_work;
  // It takes this many versions of each of so many rows: the recorded one, and augmented copies.
  std::function<int(size_t rows)> solved_variants = [](size_t) { return 3; };
  bool is_closed_form = false;  // Its fit is quick, and leaves its size as it was.
  Loss loss;                    // If set, this replaces the usual loss of the task's kind.
  // If set, this writes the trained float network, scaling included, as rules over the named inputs.
  std::function<std::string(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                            const std::vector<std::string>& inputs, const std::vector<std::string>& labels)>
      read_out;
  bool is_sized_by_training = false;
  int64_t likely_growth_bytes = 0;  // Training is likely to add this much flash to the lower bound.
};

}  // namespace motesmith
