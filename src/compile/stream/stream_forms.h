#pragma once

#include "compile/passes/optimise.h"

namespace motesmith {

// Optimises a program with a stride for firmware that streams. It chooses which steps keep their rows, and
// how often they run, so that the cycles of a stride, the slowest call and the RAM are small together. The
// state counts toward options.workspace_bytes.
Program optimise_stream(const Program& program, const OptimiseOptions& options);

}  // namespace motesmith
