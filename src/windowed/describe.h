#pragma once

#include "search/space.h"

namespace motesmith {

// In a few words: "cnn on 128 raw samples".
std::string describe_windowed(const Point& point);

}  // namespace motesmith
