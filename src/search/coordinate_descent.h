#pragma once

#include "search/space.h"

namespace motesmith {

// Improves `start` one parameter at a time. The first pass tries each parameter's whole range, and later
// passes look ever closer. A tie keeps the earlier value.
//
// It suits the few thresholds of a rule or filter, which are cheap to try on a trained network, and whose
// merit is a step function.
Point coordinate_descent(const std::vector<Parameter>& parameters, Point start, int values, int passes,
                         const std::function<double(const Point&)>& merit);

}  // namespace motesmith
