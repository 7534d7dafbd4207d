#pragma once

#include "deploy/collection.h"
#include "problem/problem.h"

namespace motesmith {

// muNAS's networks for an image or a signal of this shape, in int8 between float inputs and probabilities.
ProgramSampler freeform_sampler(const ResourceBudget& budget, const Shape& input, int classes);

}  // namespace motesmith
