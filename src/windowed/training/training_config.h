#pragma once

#include "data/dataset.h"
#include "models/settings.h"
#include "task/task.h"
#include "train/augment/augment.h"
#include "train/quantize/quantization.h"

namespace motesmith {

class FrontEnd;
class OutputHead;

// How a point is trained and quantised.
struct TrainingConfig {
  TrainingOptions options;
  Augmentation augmentation;
  bool stops_early = true;
  float label_smoothing = 0;
  bool class_weights = false;
  bool is_int8 = true;
  FineTuning fine_tuning = FineTuning::never;
};

// "model.precision" and the [training] table.
std::vector<Setting> training_settings(const Task& task, const OutputHead& head, const FrontEnd& front_end,
                                       const Dataset& data, std::span<const Window> training);

TrainingConfig training_config_of(const Point& point, const OutputHead& head, const FrontEnd& front_end,
                                  uint64_t seed);

}  // namespace motesmith
