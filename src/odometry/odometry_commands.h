#pragma once

#include "data/inspect.h"
#include "problem/stored_programs.h"
#include "windowed/predict.h"

namespace motesmith {

// What `inspect` adds for odometry.
Json imu_json(const Inspection& seen);
TextTable imu_facts(const Inspection& seen);

// The filter's trajectory over each IMU file, with the fixes that lie beside it.
api::Answer predict_paths(const PredictRequest& request);

}  // namespace motesmith
