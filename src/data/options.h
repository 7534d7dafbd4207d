#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/process.h"

namespace motesmith {

// A length along a recording, as the user gave it. Exactly one of the two fields is positive.
struct Extent {
  int rows = 0;
  double seconds = 0;
};

// What a task's data must hold as the truth. The order is part of a data set's hash.
enum class TargetType {
  classes,    // a label for each row
  anomalies,  // labels too, of which only kNormalLabel is trained on
  numbers,    // columns of real values
  boxes,      // the objects in each frame
  flags,      // columns of 0 or 1
  positions   // where the sensor was
};

// Returns true if the task predicts numeric targets instead of one label.
inline bool has_targets(TargetType target_type) {
  return target_type == TargetType::numbers || target_type == TargetType::flags ||
         target_type == TargetType::positions;
}

// A classifier gives this answer to out-of-distribution input.
inline constexpr const char* kUnknownLabel = "unknown";

// An anomaly task trains on this label. Every other label is an anomaly.
inline constexpr const char* kNormalLabel = "normal";

// Data that has targets has only this label.
inline constexpr const char* kRegressionLabel = "value";

// The times in a label file count from the recording's start, or are on its clock.
enum class LabelTimes { unstated, elapsed, clock };

// The order of the day and the month in a date such as 01/02/2024.
enum class DateOrder { unstated, day_first, month_first };

// The axis on which an array has its channels or colours.
enum class ChannelAxis { unstated, first, last };

// A task's [split] table.
struct SplitOptions {
  std::vector<std::string> test_groups;
  std::vector<std::string> test_files;  // These are glob patterns.
  double test_share = 0.2;
  // It is not the search's seed, so that searches with different seeds share one test set.
  uint64_t seed = 0;
  // If it is true, no groups are inferred, and a table's rows count as unrelated.
  bool is_independent = false;
  // If it is true, and the recordings follow one another on one clock, the latest are the test data.
  bool is_chronological = false;
};

// A task's [data.truth] or [data.fixes] table.
struct PositionFileOptions {
  std::vector<std::string> files;  // These are patterns. The first that matches a file is used.
  std::vector<std::string> columns;
  double rate_hz = 0;
};

// The part of [data] that only odometry has.
struct JourneyOptions {
  PositionFileOptions truth, fixes;
  // These two describe fixes that are simulated from the truth.
  double simulated_period_s = 0, simulated_noise_m = 0;
  std::vector<std::string> accelerometer, gyroscope;
  double gyro_scale = 0;  // It converts the gyroscope's unit to rad/s.
  Extent fixes_every;     // It thins the fixes, to one in so many or one in so long.
};

// A task's [data] table, as docs/task.md describes it. An empty or zero field leaves the choice to the files.
struct DataOptions {
  fs::path path;
  TargetType target_type = TargetType::classes;
  bool targets_are_inputs = false;  // The columns of `targets` are channels too.

  // These fields say how one recording is read.
  std::string files;
  std::vector<std::string> exclude;  // These are glob patterns of files and folders.
  std::vector<std::string> columns;
  std::vector<std::string> channels;
  std::vector<std::string> targets;  // These are the columns that a regression predicts.
  // An image's shape is [height, width] or [height, width, colours]. An example's is [rows, channels].
  std::vector<int> shape;
  double rate_hz = 0;
  std::string time_unit;  // It is "s", "ms", "us", "ns" or "days".
  double max_gap_s = 0;
  bool ignore_time = false;    // It is set by max_gap = "none".
  bool skip_bad_rows = false;  // It is set by on_bad_row = "skip" or "interpolate".
  bool fills_missing = false;  // It is set by on_bad_row = "interpolate".
  double resample_hz = 0;
  DateOrder date_order = DateOrder::unstated;
  ChannelAxis channel_axis = ChannelAxis::unstated;
  // A channel's offset is subtracted from each reading before that becomes a float.
  std::map<std::string, double> offsets;
  // These channels are signed counts of that many bits, which were saved as unsigned. 0 says that one is
  // unsigned.
  std::map<std::string, int> signed_bits;

  // These fields say how the rows get their labels.
  std::string label_file;  // It is relative to `path`.
  std::vector<std::string> label_columns;
  LabelTimes label_times = LabelTimes::unstated;
  // It maps each label to keep from the files' word to the model's.
  std::map<std::string, std::string> labels;
  std::string background;  // It is the label of the rows that have none.

  std::string events_file;  // This is rules.events, relative to `path`.
  std::string unlabelled;   // It is a folder or a file pattern, relative to `path`.
  std::string noise;        // It is a folder or a file, relative to `path`.
  std::string detected;     // This is objective.detect.
  // If it is true, the label "unknown" is out-of-distribution test data, not a class.
  bool holds_out_unknown = false;

  JourneyOptions journey;

  std::vector<Extent> windows;
  int64_t max_window_values = 0;  // The RAM limit allows a window this many values. It is 0 without a limit.
  std::optional<Extent> stride;
  SplitOptions split;
  bool detects_offsets = true;    // It is false for 16-bit input, which has no further digits to keep.
  int cores = available_cores();  // Loading may use this many, which changes no result.

  // Maps each key that the task file sets to its place, such as "data.window" to "task.toml:7: data.window".
  std::map<std::string, std::string> places;

  bool has_events() const { return !events_file.empty() || !detected.empty(); }

  bool asks_for_table() const {
    return !windows.empty() && std::ranges::count(windows, 1, &Extent::rows) == std::ssize(windows);
  }

  std::string place(const std::string& key) const { return places.contains(key) ? places.at(key) : key; }
};

}  // namespace motesmith
