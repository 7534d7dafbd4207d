#pragma once

#include <optional>

#include "graph/graph.h"

namespace motesmith {

// Builds a program with two entries. `run` is `window_graph`. `push` keeps samples in a ring, and hands the
// last window to `run` once the ring is full and every `stride` samples after that.
Program with_streaming(const Graph& window_graph, int stride);

// This describes the ring buffer that with_streaming gave a program.
struct Ring {
  int length = 0, stride = 0;  // Both count samples.
  Graph per_sample;  // This has the effects that run before the ring's own, such as a filter's clock.
};

// Returns nothing for a program that has no `push` entry, or takes whole frames.
std::optional<Ring> ring_of(const Program& program);

}  // namespace motesmith
