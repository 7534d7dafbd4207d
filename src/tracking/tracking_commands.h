#pragma once

#include "api/answer.h"
#include "problem/stored_programs.h"
#include "task/task.h"

// What the other commands do for a tracking task.
namespace motesmith::api {

Answer inspect_footage(const Task& task);
Answer predict_tracks(const Setup& setup, const Deployment& deployment, const std::vector<Path>& sequences,
                      Device* device);

}  // namespace motesmith::api
