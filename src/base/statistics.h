#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/error.h"

namespace motesmith {

// The value that would be at index `rank` if the values were sorted. It takes linear time.
template <class Number>
Number nth_smallest(std::vector<Number> values, size_t rank) {
  ensure(rank < values.size(), "a rank lies among the values");
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

// The quantile at `share`, from 0 to 1, without interpolation. It is NumPy's method "lower".
template <class Number>
Number lower_quantile(std::vector<Number> values, double share) {
  ensure(!values.empty(), "a quantile needs values");
  const auto rank = static_cast<size_t>(share * static_cast<double>(values.size() - 1));
  return nth_smallest(std::move(values), rank);
}

// An even number of values has two in the middle. This says which of them is the median.
enum class Middle { lower, upper, mean };

template <class Number>
Number median(std::vector<Number> values, Middle middle) {
  const size_t upper = values.size() / 2, lower = (values.size() - 1) / 2;
  if (middle != Middle::mean) return nth_smallest(std::move(values), middle == Middle::upper ? upper : lower);
  return (nth_smallest(values, lower) + nth_smallest(values, upper)) / 2;
}

}  // namespace motesmith
