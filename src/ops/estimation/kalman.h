#pragma once

#include "ops/ops.h"

// These build the steps of ms_kalman.h. Each returns a new belief (the mean and covariance), which the caller
// must store.
namespace motesmith::ops {

TensorType belief_type(int states);

// `jacobian` has a row for each of `means`, or of `expected`.
Value kalman_predict(const Value& belief, const Value& means, const Value& jacobian);

struct OutlierGate {
  float deviations;
  int patience;
};
Value kalman_update(const Value& belief, const Value& first, const Value& fix, const Value& expected,
                    const Value& jacobian, OutlierGate gate);

Value kalman_report(const Value& belief);

}  // namespace motesmith::ops
