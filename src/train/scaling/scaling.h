#pragma once

#include "train/labelled_rows.h"
#include "train/scaling/distribution.h"

namespace motesmith {

// This says what happens to inputs beyond the training range.
enum class OutOfRange {
  clip,         // A classifier gains nothing from them.
  extrapolate,  // A regression follows them for some way.
  keep          // An anomaly stays far out, and so does any change in a channel that never varied.
};

// A regression's int8 ranges are this many times as wide as its training data needs.
inline constexpr float kHeadroom = 1.5F;
// A regression's input or target with a longer Distribution::tail than this is companded.
inline constexpr double kHeavyTail = 8;

// Standardises each channel of `x`, whose values are the data's rows, by its mean and standard deviation over
// `rows`, leaving out any outliers. A channel whose tails would leave its usual values too few int8 steps, or
// whose rare levels would be clipped together though their targets differ, is companded first.
Value fit_scaling(const Value& x, const LabelledRows& data, std::span<const int> rows,
                  OutOfRange out_of_range);

}  // namespace motesmith
