#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "ops/features/companding.h"

namespace motesmith {

// Robust statistics of one channel, feature or target. Outliers lie beyond a wide gap from all other values,
// and are either very few or all one value, so clipping them merges nothing that a model could learn.
struct Distribution {
  double median = 0;
  double spread = 0;  // the standard deviation that the quantiles imply; 0 if most values are the same
  // These leave out the outliers.
  double low = 0, high = 0, mean = 0, standard_deviation = 0;
  double tail = 0;   // how far from the median one value in 200 lies, in spreads; 2.8 for a normal one
  double small = 0;  // a size that nearly all values but 0 exceed
  bool has_outliers = false;
  // How far from the median the rare levels start, or 0: many values beyond a gap, which are not all one.
  double far_start = 0;
};

Distribution distribution_of(std::span<const float> values);

using ops::Companding;

// Sizes that span orders of magnitude get about their logarithm. Other values stay about linear near their
// median.
Companding companding_for(const Distribution& distribution);

// Whether loggers write this for a failed reading.
bool is_error_code(float value);

// The bounds of all the values but sentinels: a few that lie ten times as far out as any other, or a usual
// code for a failed reading, such as -999 or 65535, that stands apart from the rest.
struct ValueBounds {
  float low = -INFINITY, high = INFINITY;

  bool contains(float value) const { return value >= low && value <= high; }
};
ValueBounds bounds_without_sentinels(std::span<const float> values);

// One of the `width` interleaved columns of `table`.
std::vector<float> column_of(std::span<const float> table, size_t width, size_t column);

}  // namespace motesmith
