#pragma once

#include "data/dataset.h"
#include "models/settings.h"
#include "task/task.h"
#include "train/augment/augment.h"
#include "train/quantize/quantization.h"

namespace motesmith {

// How a point is trained and quantised.
struct Regimen {
  TrainingOptions options;
  Augmentation augmentation;
  bool stops_early = true;
  float label_smoothing = 0;
  bool class_weights = false;
  bool is_int8 = true;
  FineTuning fine_tuning = FineTuning::never;
};

// "model.precision" and the [training] table.
std::vector<Setting> training_settings(const Task& task, Medium medium, int training_windows);

Regimen regimen_of(const Point& point, Kind kind, Medium medium, uint64_t seed);

}  // namespace motesmith
