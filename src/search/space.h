#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/random.h"

namespace motesmith {

using ParamValue = std::variant<bool, int64_t, double, std::string>;

// One candidate: a value for each active parameter and no others, so equal candidates compare equal.
using Point = std::map<std::string, ParamValue>;

struct IntegerRange {
  int64_t low, high;  // inclusive
  bool log = false;
};

struct RealRange {
  double low, high;
  bool log = false;
};

// Numbers are modelled as ordered, and anything else as unordered. One choice fixes the parameter.
struct Choices {
  std::vector<ParamValue> values;
};

using Domain = std::variant<IntegerRange, RealRange, Choices>;

struct Parameter {
  std::string name;
  Domain domain;
  // Active only while every parameter named here, each an earlier one, is active with one of these values.
  std::map<std::string, std::vector<ParamValue>> when;
  std::optional<double> chance;  // that a switch is drawn as on, if not a half
};

// A mixed, conditional search space.
struct Space {
  std::vector<Parameter> parameters;
  // Optional: mends a point that the domains allow but that makes no sense, such as an empty mask.
  std::function<void(Point&)> repair;
  // Optional: a change of its own, such as inserting a layer. Nothing leaves it to the usual mutation.
  std::function<std::optional<Point>(const Point&, Random&)> morph;
  // The parameters that make a candidate dearer as they rise.
  std::vector<std::string> sizes;
  // Optional: a better first step toward a cheaper candidate than lowering the largest of those.
  std::optional<Point> (*shrink)(const Space&, Point) = nullptr;

  Point sample(Random& random) const;
  // A point near `point`, with one or a few parameters changed.
  Point mutate(const Point& point, Random& random) const;
  // The valid point nearest to `wish`: values are moved into their domains, missing ones are drawn,
  // inactive and unknown ones are dropped, and the result is repaired.
  Point complete(const Point& requested, Random& random) const;
};

// The point, or the first on its way down through the sizes that is `within` some means, or else the last.
Point largest_within(const Space& space, const Point& point, const std::function<bool(const Point&)>& within);

// As a person would write it: `true`, `3`, `0.001`, `cnn`.
std::string to_string(const ParamValue& value);

}  // namespace motesmith
