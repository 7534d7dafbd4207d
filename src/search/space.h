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

// A point holds a value for each active parameter and no others, so that equal candidates compare equal.
using Point = std::map<std::string, ParamValue>;

struct IntegerRange {
  int64_t low, high;  // Both ends are included.
  bool log = false;
};

struct RealRange {
  double low, high;
  bool log = false;
};

// Numbers are modelled as ordered, and other values as unordered. A single choice fixes the parameter.
struct Choices {
  std::vector<ParamValue> values;
};

using Domain = std::variant<IntegerRange, RealRange, Choices>;

struct Parameter {
  std::string name;
  Domain domain;
  // The parameter is active only while each earlier parameter that is named here is active and has one of
  // these values.
  std::map<std::string, std::vector<ParamValue>> when;
  // For a boolean, this is the probability of drawing true. The default is a half.
  std::optional<double> chance;
};

// A mixed, conditional search space.
struct Space {
  std::vector<Parameter> parameters;
  // If it is set, this repairs a point that the domains allow but that makes no sense, such as an empty mask.
  std::function<void(Point&)> repair;
  // If it is set, this makes a structural mutation, such as inserting a layer. It may return nothing, to ask
  // for an ordinary mutation.
  std::function<std::optional<Point>(const Point&, Random&)> morph;
  // These parameters make a candidate more expensive as they rise.
  std::vector<std::string> sizes;
  // If it is set, this is tried before lowering the largest size, as a step toward a cheaper candidate.
  std::optional<Point> (*shrink)(const Space&, Point) = nullptr;

  Point sample(Random& random) const;
  // Returns a point near `point`, with one or a few parameters changed.
  Point mutate(const Point& point, Random& random) const;
  // Returns the valid point nearest to `requested`. Values are moved into their domains, missing ones are
  // drawn, inactive and unknown ones are dropped, and the result is repaired.
  Point complete(const Point& requested, Random& random) const;
};

// Shrinks the point step by step until `within` accepts it. If that never happens, returns the smallest point
// reached.
Point largest_within(const Space& space, const Point& point, const std::function<bool(const Point&)>& within);

// Formats a value as a person would write it: `true`, `3`, `0.001`, `cnn`.
std::string to_string(const ParamValue& value);

}  // namespace motesmith
