#include "windowed/heads/threshold_curves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace motesmith {

std::vector<Crossing> crossings_of(size_t count,
                                   const std::function<std::pair<float, bool>(size_t)>& scored) {
  std::map<float, std::array<double, 2>, std::greater<>> by_score;
  for (size_t row = 0; row < count; ++row) {
    const auto [score, is_positive] = scored(row);
    ++by_score[std::isnan(score) ? -INFINITY : score][is_positive ? 1 : 0];
  }
  std::vector<Crossing> crossings;
  crossings.reserve(by_score.size());
  Crossing sum{};
  for (const auto& [score, counts] : by_score) {
    sum = {score, sum.positives + counts[1], sum.negatives + counts[0]};
    crossings.push_back(sum);
  }
  return crossings;
}

Trace curve_of(std::string name, const std::vector<Crossing>& crossings,
               std::pair<double, double> (*point)(const Crossing& at, const Crossing& all)) {
  PlotPoints points(crossings.size());
  std::ranges::transform(crossings, points.begin(),
                         [&](const Crossing& at) { return point(at, crossings.back()); });
  return trace_of(std::move(name), std::move(points));
}

}  // namespace motesmith
