#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace motesmith {

// Adds up a stream's calls from one result to the next. Those before the first result only fill the window.
//
// A stream has few strides, and the slowest input may come in none of them. So the tally keeps what a stride
// takes beyond its own slowest call, which is then added to the slowest call of the whole workload.
class StrideCounter {
 public:
  // Of one or more calls. `total` is with the caches as the stream left them, and `slowest` is as
  // Measurement::cycles counts it.
  void add(int64_t total, int64_t slowest) {
    total_ += total;
    slowest_ = std::max(slowest_, slowest);
  }

  // After the call that gave a result.
  void end_stride() {
    if (is_steady_) beyond_slowest_ = std::max(beyond_slowest_.value_or(INT64_MIN), total_ - slowest_);
    is_steady_ = true;
    total_ = slowest_ = 0;
  }

  int64_t stride_cycles(int64_t slowest_call) const { return slowest_call + beyond_slowest_.value_or(0); }

 private:
  bool is_steady_ = false;
  int64_t total_ = 0, slowest_ = 0;
  std::optional<int64_t> beyond_slowest_;  // negative where warm caches save more than the other calls take
};

}  // namespace motesmith
