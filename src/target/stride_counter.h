#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "target/device.h"

namespace motesmith {

// Adds up the cycles of a stream's calls from one result to the next. Calls up to the first result only fill
// the window, so they do not count.
//
// A stream has few strides, and the slowest input may be in none of them. So this keeps what a stride takes
// beyond its own slowest call, and later adds that to the slowest call of any stride or window.
class StrideCounter {
 public:
  // Adds one or more calls. `total` is counted with warm caches, and `slowest` as in Measurement::cycles.
  void add(int64_t total, int64_t slowest) {
    total_ += total;
    slowest_ = std::max(slowest_, slowest);
    if (is_steady_) slowest_steady_ = std::max(slowest_steady_, slowest);
  }

  // Call this after the call that gave a result.
  void end_stride() {
    if (is_steady_) beyond_slowest_ = std::max(beyond_slowest_.value_or(INT64_MIN), total_ - slowest_);
    is_steady_ = true;
    total_ = slowest_ = 0;
  }

  // True once the first result has been given.
  bool is_steady() const { return is_steady_; }

  // Sets the measurement's stride, once all the calls have been made.
  void finish(const Workload& workload, Measurement& measurement) const {
    // While the window fills, no result ends a call, so one block can do the work of several strides.
    if (beyond_slowest_ && workload.block > 1 && measurement.outcome == Outcome::ran)
      measurement.cycles = std::max(slowest_steady_, workload.stream_calls_run ? measurement.run_cycles : 0);
    measurement.stride_cycles = measurement.cycles + beyond_slowest_.value_or(0);
  }

 private:
  bool is_steady_ = false;
  int64_t total_ = 0, slowest_ = 0, slowest_steady_ = 0;
  // It is negative if warm caches save more than the other calls take.
  std::optional<int64_t> beyond_slowest_;
};

}  // namespace motesmith
