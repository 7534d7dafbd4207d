#pragma once

#include "ops/ops.h"

// The steps of runtime/ms_kalman.h. Each gives a new belief, which the caller keeps.
namespace motesmith::ops {

TensorType belief_type(int states);

// `slopes` has a row for each of `means`, or of `expected`.
Value kalman_predict(const Value& belief, const Value& means, const Value& slopes);

struct OutlierGate {
  float deviations;
  int patience;
};
Value kalman_update(const Value& belief, const Value& first, const Value& fix, const Value& expected,
                    const Value& slopes, OutlierGate gate);

Value kalman_report(const Value& belief);

}  // namespace motesmith::ops
