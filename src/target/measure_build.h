#pragma once

#include <algorithm>
#include <functional>
#include <variant>

#include "target/device.h"
#include "target/image.h"

namespace motesmith {

// A self-test runs the model once for each stored input, so a limit meant for one run is too short for it.
inline int64_t self_test_cycle_limit(int64_t cycle_limit) {
  constexpr int64_t kSelfTestRuns = 16;
  return std::min(cycle_limit, INT64_MAX / kSelfTestRuns) * kSelfTestRuns;
}

// Returns the RAM that the workload needs apart from the stack.
int64_t fixed_ram_bytes(const Image& image, const Workload& workload);

// Returns the cycles after which a call of model_run is stopped.
int64_t window_cycle_limit(const Workload& workload);

// Runs a workload that suits the image and has a cycle limit. It need not fill in the image's sizes.
using RunImage = std::function<Measurement(const Image&, const Workload&)>;

// Does the part of measuring that all devices share. It calls `run` only if the image is within the size
// limits, and adds the sizes to the result.
Measurement measure_build(std::variant<Image, std::string> built, const Workload& workload,
                          const Board& board, const RunImage& run);

}  // namespace motesmith
