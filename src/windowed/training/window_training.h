#pragma once

#include "windowed/window_problem.h"

namespace motesmith {

// These further steps let `retune` fit only the folds, and ship a network that was trained before.
class RetunableTraining : public Training {
 public:
  // Before finish_validation, this makes it tune on the mean of its own outputs and those of an ensemble's
  // other members. All have added their folds, and the others must outlive it.
  virtual void average_with(std::span<const std::unique_ptr<RetunableTraining>> others) = 0;
  // Returns the program in which the tuned steps follow this network, and gives the trial their text.
  virtual Program program_after(const Graph& network, Trial& trial) const = 0;
};

// A trial of windows is validated on several folds, and then fitted again on all the training windows. The
// problem must outlive it.
std::unique_ptr<RetunableTraining> window_training(const WindowProblem& problem, const Point& point);

}  // namespace motesmith
