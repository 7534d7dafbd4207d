#pragma once

#include "ops/define.h"

// What the recurrent cell's float and integer forms share.
namespace motesmith::ops {

enum CellInput { kSignal, kInputWeights, kStateWeights, kCoefficients, kTrace };

Value cell_to_int8(const Int8Request& request);

}  // namespace motesmith::ops
