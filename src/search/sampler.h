#pragma once

#include "search/axis.h"

namespace motesmith {

// Makes a space's valid points. A strategy makes thousands for each answer, so it keeps one of these,
// which prepares the axes once. The space must outlive it.
class Sampler {
 public:
  explicit Sampler(const Space& space);

  // As Space's methods of the same names.
  Point complete(Point requested, Random& random) const;
  // `reach` scales the steps along ordered axes.
  Point mutate(const Point& point, Random& random, double reach = 1) const;
  // One of a sequence that covers the space more evenly than random points do. `seed` shifts the whole of it.
  Point spread(size_t index, uint64_t seed, Random& random) const;
  // The point, moved along each ordered axis by a share of the way `from` one point `to` another.
  Point shifted(Point point, const Point& from, const Point& to, double share, Random& random) const;
  // With one of its parameters moved along its axis.
  Point moved(Point point, const std::string& name, double shift, Random& random) const;

  const Axis& axis(const std::string& name) const;

  // The first point, in the axes' order, that is `wanted`. Nothing if there is none among the first `limit`
  // combinations. A range of reals takes part with one drawn value.
  std::optional<Point> find(const std::function<bool(const Point&)>& wanted, int64_t limit,
                            Random& random) const;

 private:
  // Makes the point obey the domains and conditions, and says whether it already did.
  bool settle(Point& point, Random& random) const;

  const Space& space_;
  std::vector<Axis> axes_;
  std::vector<size_t> by_name_;  // the parameters in a point's order
};

}  // namespace motesmith
