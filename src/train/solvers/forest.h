#pragma once

#include <stop_token>

#include "graph/graph.h"

// These functions grow random forests and gradient boosting. Every tree predicts all the outputs, so its
// splits are paid for once.
namespace motesmith {

struct TreeOptions {
  bool boosted = false;
  int trees = 10;
  int leaves = 32;             // A tree has at most this many leaves.
  float feature_share = 0.3F;  // Each split draws this share of the features afresh.
  float shrinkage = 0.3F;      // Boosting multiplies each step by this.
  uint64_t seed = 0;
};

struct TreeData {
  int features, outputs;
  std::span<const int8_t> rows;  // The features are stored row by row.
  // Each row has `outputs` targets, which are class weights or standardised values.
  std::span<const float> targets;
  bool classes;
};

// Grows trees that map int8 [features] to logits or values. A forest's logits are logarithms of its trees'
// mean class shares.
Value grow_trees(const Value& x, const TreeData& data, const TreeOptions& options,
                 const std::stop_token& cancel = {});

// Returns the smallest result that growing could give, for a lower bound on costs before training.
Value least_trees(const Value& x, int outputs, bool classes, const TreeOptions& options);

// Estimates the work of growing, in the multiply-accumulates of the network trainer.
double growing_work(int rows, int features, int outputs, const TreeOptions& options);

}  // namespace motesmith
