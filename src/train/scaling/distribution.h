#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "ops/features/companding.h"

namespace motesmith {

// These are robust statistics of one channel, feature or target. Outliers lie beyond a wide gap from all
// other values, and are either very few or all one value, so clipping them merges nothing that a model could
// learn.
struct Distribution {
  double median = 0;
  double spread = 0;  // The quantiles imply this standard deviation. It is 0 if most values are the same.
  // These leave out the outliers.
  double low = 0, high = 0, mean = 0, standard_deviation = 0;
  // One value in 200 lies this many spreads from the median. It is 2.8 for a normal distribution.
  double tail = 0;
  double small = 0;  // Nearly all values other than 0 exceed this magnitude.
  bool has_outliers = false;
  // Rare levels start this far from the median, or it is 0 if there are none. They are many values beyond a
  // gap that are not all the same, such as a sensor's rare states.
  double far_start = 0;
};

Distribution distribution_of(std::span<const float> values);

using ops::Companding;

// Chooses a companding that is about logarithmic for magnitudes that span several decades. Other values stay
// about linear near their median.
Companding companding_for(const Distribution& distribution);

// True if data loggers commonly write this value for a failed reading.
bool is_error_code(float value);

// These bounds hold all the values except sentinels. A sentinel is one of a few values that lie ten times as
// far out as any other, or a usual code for a failed reading, such as -999 or 65535, that stands apart from
// the rest.
struct ValueBounds {
  float low = -INFINITY, high = INFINITY;

  bool contains(float value) const { return value >= low && value <= high; }
};
ValueBounds bounds_without_sentinels(std::span<const float> values);

// Returns one of the `width` interleaved columns of `table`.
std::vector<float> column_of(std::span<const float> table, size_t width, size_t column);

}  // namespace motesmith
