#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "data/dataset.h"
#include "data/options.h"
#include "data/windows.h"

namespace motesmith {

struct WindowCounts {
  int train = 0;
  int test = 0;
};

// What was read, over both sides of the split, and what looks wrong.
struct Inspection {
  Medium medium = Medium::signal;
  int image_width = 0;
  int example_rows = 0;
  std::vector<std::string> targets;
  std::string extension;  // of the first recording
  int recordings = 0;
  int64_t samples = 0;  // rows, labelled or not
  std::vector<std::string> channels;
  std::vector<double> channel_mean;
  double rate_hz = 0;                 // 0 if unknown
  std::map<std::string, int> labels;  // the recordings that hold each
  std::string split_method;
  std::vector<WindowShape> shapes;
  std::map<std::string, WindowCounts> windows;  // by label, in the first shape; empty if there is none
  std::vector<std::string> warnings;            // the data set's own included
  std::map<std::string, WindowCounts> events;   // how many each side has
  std::optional<ImuCalibration> imu;
  int64_t fixes = 0;
  double fix_error_m = 0;  // their median distance from the truth

  // Nothing, if there are no names.
  void warn(std::string_view what, const std::vector<std::string>& names, std::string_view advice);
};

Inspection inspect(const Dataset& data, const std::vector<WindowShape>& shapes);

// Loads the data first. If it cannot be trained on, the reason is a warning and there are no shapes.
Inspection inspect(const DataOptions& options);

}  // namespace motesmith
