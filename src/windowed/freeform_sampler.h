#pragma once

#include "problem/problem.h"

namespace motesmith {

// Untrained programs from some space, for their energies to be collected.
struct ProgramSampler {
  std::string name;
  // The same for the same seed, from any thread. Nothing for one that is plainly too large.
  std::function<std::optional<MeasurementJob>(uint64_t seed)> draw;
};

// muNAS's networks for an image or a signal of this shape, in int8 between float inputs and probabilities.
ProgramSampler freeform_sampler(const ResourceBudget& budget, const Shape& input, int classes);
// The problem must outlive it.
ProgramSampler task_sampler(const Problem& problem);

}  // namespace motesmith
