#pragma once

#include <optional>

#include "search/space.h"

namespace motesmith {

// A domain laid along [0, 1], so that sampling, mutation and the models treat every kind alike.
// Ranges keep their scale, linear or logarithmic. Choices are evenly spaced, numbers by rank.
class Axis {
 public:
  explicit Axis(Domain domain);

  // How many values there are; infinite for a range of reals.
  double count() const;
  // Whether values that lie close on the axis are alike.
  bool ordered() const { return ordered_; }
  // Of a finite axis, in order.
  ParamValue value(int64_t index) const;

  bool has(const ParamValue& value) const;
  double position(const ParamValue& value) const;
  // Nothing where no value is nearer than another: a NaN, or an unknown word.
  std::optional<ParamValue> nearest(const ParamValue& requested) const;

  ParamValue sample(Random& random) const;
  // Of what `sample` gives, for a share in [0, 1).
  ParamValue quantile(double share) const;
  // Another value, if there is one. On an ordered axis it lies about `spread` away.
  ParamValue step(const ParamValue& from, double spread, Random& random) const;

  // The value `shift` along the axis, and at least the next one, unless the axis ends there.
  ParamValue moved(const ParamValue& from, double shift) const;
  ParamValue at(double position) const;

 private:
  int64_t index_of(const ParamValue& value) const;
  double scaled(double number) const;
  ParamValue at_scaled(double place) const;

  Domain domain_;
  bool ordered_ = true, log_ = false;
  double first_ = 0, last_ = 0;  // the ends, scaled
};

// Whether the point's values for the earlier parameters meet this one's conditions.
bool is_active(const Parameter& parameter, const Point& point);

}  // namespace motesmith
