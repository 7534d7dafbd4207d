#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/options.h"
#include "data/text/column_names.h"

namespace motesmith {

struct ReadRequest;

constexpr int kMostChannels = 256;

// The column headed by the earliest of `words` that heads any.
std::optional<int> find_column(const std::vector<std::string>& names,
                               std::initializer_list<std::string_view> words);
std::optional<int> find_time_column(const std::vector<std::string>& names);
std::optional<int> find_label_column(const std::vector<std::string>& names);
std::optional<int> find_group_column(const std::vector<std::string>& names);

// False for the names of times, labels, groups, row counters and columns to skip.
bool is_channel(const std::string& name);

bool is_target(const std::string& name, const DataOptions& options);

// data.columns for a file of `width` columns. One made for prediction may lack targets, labels and groups.
std::vector<std::string> given_columns(const DataOptions& options, int width);

// What each column of a recording is for.
struct Columns {
  std::optional<int> time, label, group;
  std::vector<int> channels;
  std::vector<std::string> channel_names;
  std::vector<std::string> units;  // of the channels, where their names have one
  std::vector<double> offsets;     // of the channels, to take from each reading
  std::string label_column;
  std::vector<int> targets;  // those of data.targets that are here, in its order
  std::vector<std::string> target_names;
  std::vector<double> target_offsets;
  bool has_time = false;  // even if the task ignores it
};

// The file's sensor, unless empty, goes before each channel's name. `place` is the header's.
Columns assign_columns(std::vector<std::string> names, const ReadRequest& request, const std::string& place);

}  // namespace motesmith
