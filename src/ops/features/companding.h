#pragma once

#include "graph/graph.h"

namespace motesmith::ops {

// This is the signed logarithm of ms_scaling.h, for one channel. With no gain, it changes nothing.
struct Companding {
  float centre = 0, gain = 0, knee = 1e30F, slope = 0;

  double operator()(double x) const;
  double inverse(double y) const;
};

// Takes a Companding for each channel. Returns `x` itself if none has a gain.
Value compand(const Value& x, const std::vector<Companding>& channels);
// Returns the same step for a core with no FPU.
inline Value compand_fixed(const Value& companded) { return with_attribute(companded, "fixed", 1); }
// Returns the Companding of each channel of a `compand` node.
std::vector<Companding> compandings_of(const Node& companded);

}  // namespace motesmith::ops
