#pragma once

#include "search/space.h"

namespace motesmith {

// Improves `start` one parameter at a time: first across its whole range, then, with more passes, ever
// nearer. It is for the few settings of a symbolic step, which are cheap to try on a network that is already
// trained, and whose merit moves in steps. A tie keeps the value that there was.
Point coordinate_descent(const std::vector<Parameter>& parameters, Point start, int values, int passes,
                         const std::function<double(const Point&)>& merit);

}  // namespace motesmith
