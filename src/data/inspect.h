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

// A summary of the training and the test data, with warnings of what looks wrong.
struct Inspection {
  Medium medium = Medium::signal;
  int image_width = 0;
  int example_rows = 0;
  std::vector<std::string> targets;
  LoadPlan plan;
  int recordings = 0;
  int64_t samples = 0;  // It counts all rows, labelled or not.
  std::vector<std::string> channels;
  std::vector<double> channel_mean;
  double rate_hz = 0;                 // It is 0 if the rate is unknown.
  std::map<std::string, int> labels;  // It counts the recordings that hold each label.
  std::string split_method;
  std::vector<WindowShape> shapes;
  // It counts each label's windows of the first shape, if there is a shape.
  std::map<std::string, WindowCounts> windows;
  std::vector<std::string> warnings;           // They include the data set's own warnings.
  std::map<std::string, WindowCounts> events;  // It counts each event in the training and the test data.
  std::optional<ImuCalibration> imu;
  int64_t fixes = 0;
  double fix_error_m = 0;  // This is the fixes' median distance from the truth.

  // Adds a warning that lists `names`, unless there are none.
  void warn(std::string_view what, const std::vector<std::string>& names, std::string_view advice);
};

Inspection inspect(const Dataset& data, const std::vector<WindowShape>& shapes);

// Loads the data and inspects it. If it cannot be trained on, the reason becomes a warning and there are no
// shapes.
Inspection inspect(const DataOptions& options);

}  // namespace motesmith
