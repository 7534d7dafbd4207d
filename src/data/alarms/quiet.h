#pragma once

#include <string>
#include <vector>

#include "data/dataset.h"

namespace motesmith {

// An input that must never raise an alarm.
struct QuietInput {
  std::string name;
  std::vector<float> samples;
};

// True for a label such as "silence" or "other".
bool means_nothing(const std::string& label);

// Returns silence, faint noise and stuck sensors, each of `rows` rows. Another seed gives other levels.
std::vector<QuietInput> quiet_inputs(const Dataset& data, int rows, uint64_t seed);

// Adds such inputs to the training data as examples of Dataset::quiet_label, spread over its units.
void add_quiet_examples(Dataset& data, int window_rows);

// In clips of words or other short sounds, this keeps each label to the windows that hold its sound. The
// quiet around it goes to the label that means "nothing", if there is one. Other data is left as it is.
void label_quiet(Dataset& data, const DataOptions& options, int window_rows);

}  // namespace motesmith
