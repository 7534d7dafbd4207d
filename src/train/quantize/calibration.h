#pragma once

#include "compile/passes/int8_pass.h"
#include "train/labelled_rows.h"

namespace motesmith {

// The least and greatest that each value takes on an even sample of `rows`, their variants in turn, times
// `headroom`. The output gets that twice over, since it may grow faster than the input. Throws Diverged if
// one is not finite.
Ranges calibrate(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                 float headroom = 1);

}  // namespace motesmith
