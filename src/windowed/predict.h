#pragma once

#include "problem/stored_programs.h"

namespace motesmith {

struct Prediction {
  std::string file;
  int start_row = 0;
  std::optional<double> start_s;     // none without a sample rate
  std::optional<std::string> label;  // none for a regression
  std::vector<float> outputs;
  std::vector<float> rules;               // as in rule_outputs
  std::vector<std::string> out_of_range;  // the channels that leave their valid range in this window
};

// A spell in which an output of the rules is true.
struct TimedEvent {
  std::string file, name;
  int row = 0;                           // the number of the recording's rows that had come by then
  std::optional<double> start_s, end_s;  // it has no end if the stream ends first
  std::vector<std::pair<std::string, std::string>> reasons;  // each part of the rule, and how it stood
};

struct Predictions {
  std::vector<Prediction> windows;
  std::vector<TimedEvent> events;
  std::vector<std::string> warnings;
};

// A prediction for each window of each file, cut as in training. Files that hold one recording's sensors
// count once.
Predictions predict_files(const Setup& setup, const Deployment& deployment, const std::vector<fs::path>& files,
                          const DataOptions& reading, Device* device, bool explains);

// For a file that has no window.
[[noreturn]] void refuse_short(const fs::path& file, WindowShape window);

}  // namespace motesmith
