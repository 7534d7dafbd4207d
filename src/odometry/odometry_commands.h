#pragma once

#include "api/answer.h"
#include "data/inspect.h"
#include "problem/stored_programs.h"
#include "report/wording.h"

namespace motesmith::api {

// What `inspect` adds for odometry.
Json inertia_json(const Inspection& seen);
TextTable inertia_facts(const Inspection& seen);

// The filter's course over each IMU file, with the fixes that lie beside it.
Answer predict_paths(const Setup& setup, const Deployment& deployment, const std::vector<Path>& files,
                     const DataOptions& reading, Device* device);

}  // namespace motesmith::api
