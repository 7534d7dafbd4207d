#include "display/trace.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace motesmith {
namespace {

constexpr size_t kMostTracePoints = 240;

}  // namespace

Trace trace_of(std::string name, PlotPoints points) {
  std::erase_if(points, [](const auto& point) {
    return !(std::abs(point.first) <= FLT_MAX && std::abs(point.second) <= FLT_MAX);
  });
  const size_t count = std::min(points.size(), kMostTracePoints);
  Trace trace{std::move(name), std::vector<float>(count), std::vector<float>(count)};
  for (size_t i = 0; i < count; ++i) {
    const auto [x, y] = points[i * (points.size() - 1) / std::max<size_t>(count - 1, 1)];
    trace.x[i] = static_cast<float>(x);
    trace.y[i] = static_cast<float>(y);
  }
  return trace;
}

}  // namespace motesmith
