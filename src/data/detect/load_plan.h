#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "data/options.h"

namespace motesmith {

// The decisions that the file readers need. Changing one of them means reading the files again.
struct ReadPlan {
  // The patterns of an odometry task's IMU, ground-truth and fix files. They are empty for other tasks.
  std::string imu_files;
  std::vector<std::string> truth_files, fix_files;

  // True if the folders are the labels, although the files have a column that could be.
  bool ignores_label_column = false;
  // A column that holds the groups, although its name is not one of the standard ones such as "subject".
  std::string group_column;
  // Recordings at any other rate are resampled to this one. It is 0 if their rates agree.
  double common_hz = 0;
  // For each channel or target that has one, the offset to subtract before its values become floats.
  std::map<std::string, double> offsets;
};

// A column that numbers the rows, names their owner or restates the label. A model that read it would score
// well and learn nothing that holds on a device.
struct Identifier {
  int channel = 0;
  std::string reason;  // It completes a sentence for the user, as in "numbers the rows".
  bool could_be_group = false;
  bool could_be_order = false;  // It may give the order of a table's rows before they were shuffled.
  std::string name;
};

inline constexpr double kSecondsInDay = 86400;

// How a reader understood a time column.
struct TimeColumnUse {
  std::string name;
  double unit_s = 0;                // It is 0 for dates and times of day.
  bool needs_unit_setting = false;  // The unit was a guess, or data.time_unit gave it.

  auto operator<=>(const TimeColumnUse&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

// A file or a column that is not used.
struct Skipped {
  std::string name;
  std::string reason;  // It is a clause about the name, as in "holds words".

  bool operator==(const Skipped&) const = default;
};

inline constexpr const char* kHoldsWords = "holds words";

enum class LabelSource { label_file, folders, file_names, column, examples, manifest, targets };
enum class GroupSource { none, pattern, column, metadata, file_names };

// Every decision about how to read a data set, whether the task stated it or detect_plan inferred it.
struct LoadPlan {
  // The loader follows these.
  ReadPlan reading;
  bool rows_are_examples = false;
  std::vector<Identifier> identifiers;        // These columns are not given to the model.
  std::vector<std::string> recording_groups;  // Each recording's group, if the file names show the groups.

  // The loader fills these in, from what the readers found in each file.
  std::string extension;       // This is the first recording's.
  bool has_time_axis = false;  // Signals and audio have one. Images and tables do not.
  std::set<TimeColumnUse> time_columns;
  double rate_hz = 0;
  std::set<LabelSource> label_sources;
  std::string label_file, label_column, manifest;
  GroupSource group_source = GroupSource::none;
  std::string group_column;
  std::vector<std::string> channels;
  int files_read = 0;
  std::vector<Skipped> skipped_files, skipped_columns;

  // The task's data.files, or else a pattern that gives the same recordings and labels, if there is one.
  std::string file_pattern;
};

// Returns the options with the file patterns and the offsets of the plan filled in.
DataOptions with_plan(DataOptions options, const ReadPlan& plan);

// One decision of a plan, as `inspect` prints it and `init` writes it.
struct PlanEntry {
  std::string name;      // For example, "time".
  std::string decision;  // For example, `the column "t", in ms`.
  // The key and the TOML value under [data] that state the decision. They are empty if the decision needs no
  // setting, or if no setting would give exactly the same data.
  std::string key, value;

  std::string setting() const { return key.empty() ? "" : key + " = " + value; }
};

std::vector<PlanEntry> describe_plan(const LoadPlan& plan);

}  // namespace motesmith
