#pragma once

#include <vector>

#include "data/dataset.h"

namespace motesmith {

// A stretch of sound or motion. Its rows count from the start of its segment.
struct Burst {
  int first = 0, end = 0, peak = 0;
  double energy = 0, peak_power = 0;
  // How much the spectrum's slope changes during it. It is near 0 for a steady tone, and above 0.5 for
  // speech.
  double variation = 0;
};

// Over all the channels together.
float standard_deviation(const Dataset& data, const Segment& segment);

// Finds where something happens in a recording. The data must have a rate, and outlive the finder.
class BurstFinder {
 public:
  explicit BurstFinder(const Dataset& data);

  // Returns the bursts that are nearly as strong as the strongest, in order. If nothing stands out, the one
  // burst is the whole segment.
  std::vector<Burst> in(const Segment& segment) const;
  // Returns the rows from the first to the last that have even a fiftieth of the peak's power.
  Burst extent_of(const Segment& segment) const;

 private:
  struct Frame {
    double power, slope;
  };
  std::vector<Frame> frames_of(const Segment& segment) const;

  const Dataset& data_;
  bool is_sound_;
  int frame_rows_;
  std::vector<double> weights_;  // They give the channels of a signal equal say, whatever their units.
};

}  // namespace motesmith
