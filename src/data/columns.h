#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/options.h"

namespace motesmith {

struct ReadRequest;

constexpr int kMostChannels = 256;

// A column's name taken apart: "Start time (ms)" and "start_time_ms" both give start_time and 0.001.
struct Heading {
  std::string word;
  double unit_s = 0;  // 0 unless the name holds a unit of time
};
Heading parse_heading(std::string_view name);

// 0.001 for "ms", and 0 for a word that is no unit of time.
double seconds_in(std::string_view unit);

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
  std::vector<int> targets;  // those of data.targets that are here, in its order
  std::vector<std::string> target_names;
  bool has_time = false;  // even if the task ignores it
};

// The file's sensor, unless empty, goes before each channel's name. `place` is the header's.
Columns assign_columns(std::vector<std::string> names, const ReadRequest& request, const std::string& place);

}  // namespace motesmith
