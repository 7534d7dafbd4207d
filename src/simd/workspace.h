#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "simd/layout.h"

namespace motesmith::simd {

// This is a kernel's scratch memory. One for each thread serves every layer, and so stays in the L1 cache.
class Workspace {
 public:
  // Returns room for `count` floats and their slack, from the start of a cache line.
  float* floats(size_t count) {
    if (memory_.size() < count + 3 * kVectorSlack) memory_.resize(count + 3 * kVectorSlack);
    void* start = memory_.data();
    size_t bytes = memory_.size() * sizeof(float);
    return static_cast<float*>(std::align(kVectorSlack * sizeof(float), sizeof(float), start, bytes));
  }

 private:
  std::vector<float> memory_;
};

}  // namespace motesmith::simd
