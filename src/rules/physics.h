#pragma once

#include "graph/graph.h"

// These compute TinyNS's physics channels (Eq. 32) from one channel of floats.
namespace motesmith::rules {

// Gives 1 at each row where the channel, after a fifth-order low-pass filter, is more than `sigmas` standard
// deviations above its mean. `cutoff` is a share of the sample rate.
Value step_mask(const Value& channel, double cutoff, float sigmas);

// Gives the mean magnitude of the channel's spectrum above 0 Hz.
Value fourier_level(const Value& channel);

}  // namespace motesmith::rules
