#pragma once

#include <optional>

#include "search/space.h"

namespace motesmith {

// Maps a parameter's domain onto [0, 1], so that sampling, mutation and the surrogates can treat all domains
// alike. A range keeps its linear or logarithmic scale. Choices are evenly spaced, with numbers in order of
// size.
class Axis {
 public:
  explicit Axis(Domain domain);

  // Returns the number of values, which is infinite for a range of reals.
  double count() const;
  // Returns true if values that are close on the axis are similar.
  bool ordered() const { return ordered_; }
  // Returns the value at this index. The axis must be finite.
  ParamValue value(int64_t index) const;

  bool has(const ParamValue& value) const;
  double position(const ParamValue& value) const;
  // Returns the closest value in the domain, or nothing for a NaN or an unknown word.
  std::optional<ParamValue> nearest(const ParamValue& requested) const;

  ParamValue sample(Random& random) const;
  // Returns a quantile of the distribution that `sample` draws from. `share` is in [0, 1).
  ParamValue quantile(double share) const;
  // Returns a different value, if there is one. On an ordered axis it lies about `spread` away.
  ParamValue step(const ParamValue& from, double spread, Random& random) const;

  // Moves a value by `shift` along the axis. It moves at least to the next value, unless the axis ends there.
  ParamValue moved(const ParamValue& from, double shift) const;
  ParamValue at(double position) const;

 private:
  int64_t index_of(const ParamValue& value) const;
  double scaled(double number) const;
  ParamValue at_scaled(double place) const;

  Domain domain_;
  bool ordered_ = true, log_ = false;
  double first_ = 0, last_ = 0;  // These are the ends of the range, after scaling.
};

// Returns true if the point's values for earlier parameters meet this parameter's conditions.
bool is_active(const Parameter& parameter, const Point& point);

}  // namespace motesmith
