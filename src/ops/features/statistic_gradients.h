#pragma once

#include "ops/define.h"

// These are the gradients of the float statistics. Each differentiates the statistic as it is written in
// simpler ops.
namespace motesmith::ops {

Values minimum_gradient(const Value& y, const Value& dy);
Values maximum_gradient(const Value& y, const Value& dy);
Values variance_gradient(const Value& y, const Value& dy);
Values mean_deviation_gradient(const Value& y, const Value& dy);
Values mean_change_gradient(const Value& y, const Value& dy);
Values energy_gradient(const Value& y, const Value& dy);
Values standard_moment_gradient(const Value& y, const Value& dy);
Values autocorrelation_gradient(const Value& y, const Value& dy);
Values correlation_gradient(const Value& y, const Value& dy);
Values magnitude_gradient(const Value& y, const Value& dy);

}  // namespace motesmith::ops
