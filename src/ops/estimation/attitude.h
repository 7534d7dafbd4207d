#pragma once

#include "ops/ops.h"

// These build the steps of ms_attitude.h, which describes them.
namespace motesmith::ops {

struct ImuMount {
  std::vector<int> axes;
  float step;
  std::vector<float> usual_up;
};

Value attitude(const Value& x, const ImuMount& mount, int stride);
// `x` may be only the last rows of the window that gave the attitude.
Value level(const Value& x, const ImuMount& mount, const Value& attitude);

}  // namespace motesmith::ops
