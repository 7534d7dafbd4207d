#pragma once

#include "compile/passes/int8_pass.h"
#include "train/labelled_rows.h"

namespace motesmith {

// Finds the range of each value on an even sample of `rows`, taking their variants in turn, and multiplies it
// by `headroom`. The output's range is multiplied twice, since it may grow faster than the input. Throws
// Diverged if a value is not finite.
Ranges calibrate(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                 float headroom = 1);

}  // namespace motesmith
