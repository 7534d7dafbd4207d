#pragma once

#include <stop_token>

#include "tracking/clips.h"

namespace motesmith {

struct Detector {
  Graph network;  // int8
  double work = 0;
};

// Without `trains`, its weights stay random, and cost on the device what trained ones do.
Detector fit_detector(const Point& point, const std::vector<int>& shape, const std::vector<Clip>& clips,
                      bool trains, uint64_t seed, const std::stop_token& cancel);

}  // namespace motesmith
