#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/files.h"

namespace motesmith {

// A length along a recording, as the user gave it: one of the two is positive.
struct Extent {
  int rows = 0;
  double seconds = 0;
};

enum class Kind { classify, anomaly, regress, track, multilabel, odometry };
inline const char* kind_name(Kind kind) {
  return std::array{
      "classify", "anomaly", "regress", "track", "multilabel", "odometry"}[static_cast<int>(kind)];
}

// Whether its truths are numbers, and not labels.
inline bool has_targets(Kind kind) {
  return kind == Kind::regress || kind == Kind::multilabel || kind == Kind::odometry;
}

// A classifier's answer to input of no class.
inline constexpr const char* kUnknownLabel = "unknown";

// What an anomaly task trains on. Every other label is an anomaly.
inline constexpr const char* kNormalLabel = "normal";

// The one label of data that has targets.
inline constexpr const char* kRegressionLabel = "value";

// Where the times in a label file count from.
enum class LabelTimes { unstated, elapsed, clock };

// Of a date such as 01/02/2024.
enum class DateOrder { unstated, day_first, month_first };

// Where an array has its channels or colours.
enum class ChannelAxis { unstated, first, last };

// A task's [split] table.
struct SplitOptions {
  std::vector<std::string> test_groups;
  std::vector<std::string> test_files;  // glob patterns
  double test_share = 0.2;
  uint64_t seed = 0;            // not the search's, so that searches with other seeds share one test set
  bool is_independent = false;  // no groups are inferred, and a table's rows are unrelated
};

// A task's [data.truth] or [data.fixes] table.
struct PositionFileOptions {
  std::vector<std::string> files;  // patterns, of which the first that names a file counts
  std::vector<std::string> columns;
  double rate_hz = 0;
};

// The part of [data] that only odometry has.
struct JourneyOptions {
  PositionFileOptions truth, fixes;
  double simulated_period_s = 0, simulated_noise_m = 0;  // of fixes that are made from the truth
  std::vector<std::string> accelerometer, gyroscope;
  double gyro_scale = 0;  // rad/s for each of the gyroscope's units
};

// What a first reading of the files showed, and a second one applies.
struct Corrections {
  bool has_path_labels = false;  // although there is a column that could be the labels
  std::string group_column;
  std::set<std::string> tried_group_columns;
  double common_hz = 0;  // that recordings at another rate are brought to
  bool has_tried_offsets = false;
};

// A task's [data] table, as docs/data.md describes it. An empty or zero field leaves the choice to the files.
struct DataOptions {
  fs::path path;
  Kind kind = Kind::classify;  // the task's, which decides what labels the data needs

  // How one recording is read.
  std::string files;
  std::vector<std::string> columns;
  std::vector<std::string> channels;
  std::vector<std::string> targets;  // the columns that a regression predicts
  std::vector<int>
      shape;  // of an image, [height, width] or with colours too; of an example, [rows, channels]
  double rate_hz = 0;
  std::string time_unit;  // "s", "ms", "us" or "ns"
  double max_gap_s = 0;
  bool ignore_time = false;    // max_gap = "none"
  bool skip_bad_rows = false;  // on_bad_row = "skip" or "interpolate"
  bool fills_missing = false;  // the latter
  double resample_hz = 0;
  DateOrder date_order = DateOrder::unstated;
  ChannelAxis channel_axis = ChannelAxis::unstated;
  std::map<std::string, double> offsets;  // by channel, taken from each reading before it becomes a float

  // How its rows get their labels.
  std::string label_file;  // relative to `path`
  std::vector<std::string> label_columns;
  LabelTimes label_times = LabelTimes::unstated;
  std::map<std::string, std::string> labels;  // those to keep: from the files' word to the model's

  std::string events_file;         // rules.events, relative to `path`
  std::string unlabelled;          // a folder or a pattern of files, relative to `path`
  bool holds_out_unknown = false;  // the label "unknown" is then no class

  JourneyOptions journey;

  std::vector<Extent> windows;
  int64_t max_window_values = 0;  // how many the RAM could hold of a window, if that is limited
  std::optional<Extent> stride;
  SplitOptions split;
  Corrections corrections;

  // Where the task file sets a key: from "data.window" to "task.toml:7: data.window".
  std::map<std::string, std::string> places;

  bool asks_for_table() const {
    return !windows.empty() && std::ranges::count(windows, 1, &Extent::rows) == std::ssize(windows);
  }

  std::string place(const std::string& key) const { return places.contains(key) ? places.at(key) : key; }
};

}  // namespace motesmith
