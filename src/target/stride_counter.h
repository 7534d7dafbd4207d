#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace motesmith {

// Adds up the cycles of a stream's calls from one result to the next. Calls before the first result only fill
// the window, so they do not count.
//
// A stream has few strides, and the slowest input may be in none of them. So this keeps what a stride takes
// beyond its own slowest call, and later adds that to the slowest call of the whole workload.
class StrideCounter {
 public:
  // Adds one or more calls. `total` is counted with warm caches, and `slowest` as in Measurement::cycles.
  void add(int64_t total, int64_t slowest) {
    total_ += total;
    slowest_ = std::max(slowest_, slowest);
  }

  // Call this after the call that gave a result.
  void end_stride() {
    if (is_steady_) beyond_slowest_ = std::max(beyond_slowest_.value_or(INT64_MIN), total_ - slowest_);
    is_steady_ = true;
    total_ = slowest_ = 0;
  }

  // True once the first result has been given.
  bool is_steady() const { return is_steady_; }

  int64_t stride_cycles(int64_t slowest_call) const { return slowest_call + beyond_slowest_.value_or(0); }

 private:
  bool is_steady_ = false;
  int64_t total_ = 0, slowest_ = 0;
  // It is negative if warm caches save more than the other calls take.
  std::optional<int64_t> beyond_slowest_;
};

}  // namespace motesmith
