#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace motesmith {

// Points to draw, all finite.
struct Trace {
  std::string name;
  std::vector<float> x, y;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, name, x, y)

using PlotPoints = std::vector<std::pair<double, double>>;

// An even sample of the finite points, with the first and the last, so that a study stays small.
Trace trace_of(std::string name, PlotPoints points);

}  // namespace motesmith
