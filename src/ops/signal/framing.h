#pragma once

#include <vector>

#include "graph/lowering.h"
#include "ops/signal/signal_ops.h"

extern "C" {
#include "runtime/signal/ms_framing.h"
}

// Float and fixed-point spectrograms share these frames and bands.
namespace motesmith::ops {

// Checks a spectrogram's settings, and returns its attributes "length", "step" and "edges". The edges are in
// units of 1/4096 of an FFT bin. Band b is a triangle with corners edges[b] to edges[b + 2], widened to a bin
// on either side of its peak.
Attributes framing_attributes(Framing framing, int bands, Spacing spacing, double rate_hz);

// Checks those attributes of a node, and returns its frames.
ms_framing_t framing_of(const Node& node);

Place framing_record(Lowering& to, const ms_framing_t& framing);

// This is one side of a triangle, whose weights rise evenly toward the peak.
struct BandSide {
  static constexpr int kBin = 1 << 12;
  int bins;
  int foot;   // The outermost weight is foot / width.
  int width;  // Each further weight is kBin / width larger.
};

struct Band {
  int peak;  // This is the lower side's last bin.
  BandSide below, above;
};

std::vector<Band> bands_of(const Node& node);

// Returns the numbers below `count`, a power of two, each with its bits reversed.
std::vector<int> bit_reversed(int count);

}  // namespace motesmith::ops
