#pragma once

#include "api/answer.h"
#include "pipeline/shipping.h"
#include "task/task.h"

// What the other commands do for a tracking task.
namespace motesmith::api {

Answer inspect_footage(const Task& task);
Answer predict_tracks(const Setup& setup, const Shipment& shipment, const std::vector<Path>& sequences,
                      Device* device);

}  // namespace motesmith::api
