#pragma once

#include "pipeline/problem.h"

namespace motesmith {

// Untrained programs from some space, for their energies to be collected.
struct SpecimenSource {
  std::string name;
  // The same for the same seed, from any thread. Nothing for one that is plainly too large.
  std::function<std::optional<Specimen>(uint64_t seed)> draw;
};

// muNAS's networks for an image or a signal of this shape, in int8 between float inputs and probabilities.
SpecimenSource freeform_specimens(const Allowance& allowance, const Shape& input, int classes);
// The problem must outlive it.
SpecimenSource task_specimens(const Problem& problem);

}  // namespace motesmith
