#pragma once

#include "pipeline/scoring.h"
#include "recipes/feature_recipe.h"

namespace motesmith {

// The part of a program that is learned: from features, through scaling and the model, to probabilities,
// values or an anomaly score.
struct Head {
  Graph graph;
  std::optional<Graph> unquantized;  // if it differs
  int epochs = 0;
  double work = 0;
  bool is_given_up = false;  // at a rung; it then has no graph
};

// Scaling, weights and int8 ranges all come from `rows` alone. The rungs get float heads.
Head fit_head(const Candidate& candidate, LabelledRows data, const Truths& truths, std::span<const int> rows,
              Supervision supervision);

// The same steps with random constants. They cost on the device what trained ones do or, where training
// decides the size, no more.
Graph untrained_head(const Candidate& candidate);

// An anomaly score is divided by the threshold, and a classifier gives it as
// one more output, which is then the largest where no class is as probable.
Graph with_threshold(Kind kind, Graph head, std::optional<float> threshold);
// With a stream, unless it reads images, and in that any reasoning.
Program whole_program(const Candidate& candidate, const Graph& head,
                      const rules::Reasoning* reasoning = nullptr);

}  // namespace motesmith
