#pragma once

#include "graph/graph.h"
#include "study/records.h"

namespace motesmith {

// Resets a program, pushes these samples, and gives its results one after another.
using StreamRunner = std::function<std::vector<float>(const Bytes& samples)>;

// A result is all the outputs of the last entry, end to end.
StreamRunner host_stream(const Program& program);
StreamRunner emulator_stream(const Setup& setup, const Program& program, int stride);

}  // namespace motesmith
