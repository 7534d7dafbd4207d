#pragma once

#include "search/space.h"

namespace motesmith {

// Lowers the sum of the squared residuals by Levenberg and Marquardt's method, on the parameters' own axes.
// The residuals are in standard deviations, and their number must not change. A parameter costs as much as
// one of them when it moves by `prior_spread` of its axis, so one that the residuals say little about stays
// near its start.
//
// It suits the noises of a filter, which act smoothly and can make up for one another.
Point least_squares(const std::vector<Parameter>& parameters, Point start, int iterations,
                    double prior_spread, const std::function<std::vector<double>(const Point&)>& residuals);

}  // namespace motesmith
