#pragma once

#include <stop_token>

#include "graph/graph.h"

// Random forests and gradient boosting. Every tree predicts all the outputs, so its splits are paid for once.
namespace motesmith {

struct TreeOptions {
  bool boosted = false;
  int trees = 10;
  int leaves = 32;             // the most in a tree
  float feature_share = 0.3F;  // drawn afresh for each split
  float shrinkage = 0.3F;      // of boosting's steps
  uint64_t seed = 0;
};

struct TreeData {
  int features, outputs;
  std::span<const int8_t> rows;  // row by row
  // `outputs` for each row: each class's weight, or else standardised values.
  std::span<const float> targets;
  bool classes;
};

// Logits or values, from int8 [features]. A forest's logits are logarithms of its trees' mean class shares.
Value grow_trees(const Value& x, const TreeData& data, const TreeOptions& options,
                 const std::stop_token& cancel = {});

// The smallest result that growing could give, for a lower bound on costs before training.
Value least_trees(const Value& x, int outputs, bool classes, const TreeOptions& options);

// Counted effort, in the network trainer's multiply-accumulates.
double growing_work(int rows, int features, int outputs, const TreeOptions& options);

}  // namespace motesmith
