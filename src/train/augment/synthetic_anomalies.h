#pragma once

#include <span>

#include "base/random.h"
#include "data/windows.h"

namespace motesmith {

// Makes anomalies out of normal windows, for a search that has none to validate on. A score that only
// rewarded a small error on normal windows would favour a model that copies its input.
class SyntheticAnomalies {
 public:
  // An anomaly's size follows each channel's standard deviation over these windows' segments.
  SyntheticAnomalies(const Dataset& data, std::span<const Window> windows);

  // Gives some neighbouring channels an offset, another gain, a tone, noise or a burst.
  void add(float* window, int length, Random& random) const;

 private:
  std::vector<double> standard_deviations_;
};

}  // namespace motesmith
