#pragma once

#include "graph/graph.h"

// TinyNS's physics channels (Eq. 32), of one channel of floats.
namespace motesmith::rules {

// 1 at each row where the channel, after a fifth-order low-pass filter, is more than `level` deviations above
// its mean. `cutoff` is a share of the sample rate.
Value step_mask(const Value& channel, double cutoff, float level);

// The mean magnitude of its spectrum, above 0 Hz.
Value fourier_level(const Value& channel);

}  // namespace motesmith::rules
