#include "search/coordinate_descent.h"

#include <algorithm>
#include <set>

#include "search/axis.h"

namespace motesmith {

Point coordinate_descent(const std::vector<Parameter>& parameters, Point start, int values, int passes,
                         const std::function<double(const Point&)>& merit) {
  std::set<Point> tried{start};
  double best = merit(start), reach = 0.5;
  for (int pass = 0; pass < passes; ++pass, reach /= 3) {
    for (const Parameter& parameter : parameters) {
      const Axis axis(parameter.domain);
      const double now = axis.position(start.at(parameter.name)), centre = pass == 0 ? 0.5 : now;
      std::vector<double> places(values);
      for (int i = 0; i < values; ++i)
        places[i] = std::clamp(centre + reach * (2.0 * i / (values - 1) - 1), 0.0, 1.0);
      std::ranges::stable_sort(places, {}, [&](double place) { return std::abs(place - now); });
      for (Point point = start; const double place : places) {
        point[parameter.name] = axis.at(place);
        if (!tried.insert(point).second) continue;
        if (const double found = merit(point); found > best) {
          best = found;
          start = point;
        }
      }
    }
  }
  return start;
}

}  // namespace motesmith
