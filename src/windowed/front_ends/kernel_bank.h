#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "data/dataset.h"
#include "windowed/front_ends/feature_library.h"

namespace motesmith {

// Draws random kernels for a data set. Their thresholds and scalings come from training windows, and not from
// any label. A larger bank starts with the kernels of a smaller one. Thread-safe.
class KernelBank {
 public:
  // The data must outlive it.
  KernelBank(const Dataset& data, Channels channels, uint64_t seed);
  ~KernelBank();

  // Returns the features of `count` kernels, as standardised floats. With `differences`, half of the kernels
  // read the signal's change from row to row.
  Value features(const Value& window, int count, bool differences) const;

 private:
  class Draw;

  const Dataset& data_;
  Channels channels_;
  uint64_t seed_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<int, bool>, std::unique_ptr<Draw>> draws_;
};

// A kernel has nine taps, and needs a few outputs.
inline constexpr int kFewestKernelRows = 16;

}  // namespace motesmith
