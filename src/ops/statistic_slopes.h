#pragma once

#include "ops/define.h"

// The gradients of float statistics. Each is that of the statistic written in simpler ops.
namespace motesmith::ops {

Values minimum_slope(const Value& y, const Value& dy);
Values maximum_slope(const Value& y, const Value& dy);
Values variance_slope(const Value& y, const Value& dy);
Values mean_deviation_slope(const Value& y, const Value& dy);
Values mean_change_slope(const Value& y, const Value& dy);
Values energy_slope(const Value& y, const Value& dy);
Values standard_moment_slope(const Value& y, const Value& dy);
Values autocorrelation_slope(const Value& y, const Value& dy);
Values correlation_slope(const Value& y, const Value& dy);
Values magnitude_slope(const Value& y, const Value& dy);

}  // namespace motesmith::ops
