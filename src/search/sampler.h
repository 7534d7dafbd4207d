#pragma once

#include "search/axis.h"

namespace motesmith {

// Generates valid points of a space. A strategy needs thousands for each proposal, so it keeps a Sampler,
// which prepares the axes once. The space must outlive it.
class Sampler {
 public:
  explicit Sampler(const Space& space);

  // `complete` and `mutate` work like Space's methods of the same names.
  Point complete(Point requested, Random& random) const;
  // `reach` scales the steps along ordered axes.
  Point mutate(const Point& point, Random& random, double reach = 1) const;
  // Returns a point of a low-discrepancy sequence, which covers the space more evenly than random points.
  // `seed` shifts the whole sequence.
  Point spread(size_t index, uint64_t seed, Random& random) const;
  // Moves the point along each ordered axis by `share` of the difference between `to` and `from`.
  Point shifted(Point point, const Point& from, const Point& to, double share, Random& random) const;
  // Moves one parameter of the point along its axis.
  Point moved(Point point, const std::string& name, double shift, Random& random) const;

  const Axis& axis(const std::string& name) const;

  // Returns the first point, in the axes' order, that is `wanted`. It gives up after `limit` combinations. A
  // range of reals contributes one random value.
  std::optional<Point> find(const std::function<bool(const Point&)>& wanted, int64_t limit,
                            Random& random) const;

 private:
  // Makes the point obey the domains and conditions. Returns true if it already did.
  bool settle(Point& point, Random& random) const;

  const Space& space_;
  std::vector<Axis> axes_;
  std::vector<size_t> by_name_;  // These are the parameters' indices, sorted by name as in a Point.
};

}  // namespace motesmith
