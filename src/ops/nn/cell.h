#pragma once

#include "ops/define.h"

// The float and integer forms of the recurrent cell share these.
namespace motesmith::ops {

enum CellInput { kSignal, kInputWeights, kStateWeights, kCoefficients, kTrace };

Value cell_to_int8(const Int8Request& request);

}  // namespace motesmith::ops
