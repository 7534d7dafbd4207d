#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/detect/load_plan.h"
#include "data/options.h"
#include "data/text/column_names.h"

namespace motesmith {

struct ReadRequest;

constexpr int kMostChannels = 256;

// Returns the column that is named by one of `words`. Earlier words take precedence.
std::optional<int> find_column(const std::vector<std::string>& names,
                               std::initializer_list<std::string_view> words);
std::optional<int> find_time_column(const std::vector<std::string>& names);
std::optional<int> find_label_column(const std::vector<std::string>& names);
std::optional<int> find_group_column(const std::vector<std::string>& names);

// Returns false for the names of times, labels, groups, row counters and columns to skip.
bool is_channel(const std::string& name);

// Returns true for a name such as accel_time or "Time since start". Only the values can show that it is a
// clock.
bool hints_at_time(const std::string& name);

bool is_target(const std::string& name, const DataOptions& options);

// Returns data.columns for a file of `width` columns. A file for prediction may lack the targets, the label
// and the group.
std::vector<std::string> given_columns(const DataOptions& options, int width);

// The role of each column of a recording.
struct Columns {
  std::optional<int> time, label, group;
  std::vector<int> channels;
  std::vector<std::string> channel_names;
  std::vector<std::string> units;     // Each channel's unit, if its name includes one.
  std::vector<double> offsets;        // Each channel's offset is subtracted from its readings.
  std::vector<double> signed_ranges;  // They are for with_sign.
  std::string label_column, group_column;
  std::vector<int> targets;  // These are the columns of data.targets that the file has, in that order.
  std::vector<std::string> target_names;
  std::vector<double> target_offsets;
  bool has_time = false;  // It is true even if the task ignores the time column.
  // These columns have no role. Any that the reader renamed to "_" are left for it to explain.
  std::vector<Skipped> skipped;
};

// Gives each column its role. If the file has a sensor name, that prefixes each channel's name. Errors are
// reported at `place`, which is the header's.
Columns assign_columns(std::vector<std::string> names, const ReadRequest& request, const std::string& place);

}  // namespace motesmith
