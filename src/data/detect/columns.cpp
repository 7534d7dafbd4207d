#include "data/detect/columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/lost_signs.h"
#include "data/detect/offsets.h"
#include "data/formats/readers.h"
#include "data/odometry/position_file.h"
#include "data/text/name_words.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// Each list is in order of preference. If a file has two columns from one list, neither is a channel, since
// the second could leak the label.
const std::initializer_list<std::string_view> kTimeWords{
    "seconds_elapsed", "time",   "timestamp", "time_stamp", "elapsed",   "elapsed_time",  "t",
    "seconds",         "millis", "micros",    "datetime",   "date_time", "sampletimefine"};
const std::initializer_list<std::string_view> kLabelWords{
    "label",    "target_name", "activity",   "gesture",    "class",   "target",
    "label_id", "activity_id", "activityid", "gesture_id", "class_id"};
const std::initializer_list<std::string_view> kGroupWords{"group", "subject", "subject_id",
                                                          "user",  "user_id", "participant"};

const std::initializer_list<std::string_view> kCounterWords{"packetcounter", "packet_counter", "sample_index",
                                                            "sample_number"};

// Phone apps write these words for "time" in other languages, followed by a unit.
const std::initializer_list<std::string_view> kForeignTimeWords{"zeit",  "temps", "tiempo", "tempo", "czas",
                                                                "tijd",  "tid",   "čas",    "Čas",   "время",
                                                                "Время", "时间",  "時間",   "시간"};

bool is_foreign_time(const std::string& name) {
  return name.ends_with(')') && parse_column_name(name).unit_s > 0 && find_column({name}, kForeignTimeWords);
}

std::string on_one_line(std::string name) {
  std::ranges::replace(name, '\n', ' ');
  return name;
}

// Says why a column has no role.
std::string reason_to_skip(const std::string& name, const DataOptions& options) {
  if (is_target(name, options)) return "is a target";
  if (find_time_column({name}))
    return options.ignore_time || options.asks_for_table() ? "is a time that the task does not use"
                                                           : "is a second clock";
  if (find_label_column({name})) return "is named as a label is, and could give the answer away";
  if (find_group_column({name})) return "is a second column of groups";
  if (name.empty() || name.starts_with("Unnamed: ")) return "has no name";
  if (!is_channel(name)) return "numbers the rows";
  if (options.target_type == TargetType::positions && is_pose_column(name)) return "holds the true position";
  return "is not in data.channels";
}

std::vector<Skipped> columns_without_role(const std::vector<std::string>& names, const Columns& columns,
                                          const std::string& prefix, const DataOptions& options) {
  std::set<std::optional<int>> used{columns.time, columns.label, columns.group};
  used.insert(columns.channels.begin(), columns.channels.end());
  used.insert(columns.targets.begin(), columns.targets.end());
  const std::vector<std::string> given = given_columns(options, static_cast<int>(names.size()));
  std::vector<Skipped> skipped;
  for (int column = 0; column < std::ssize(names); ++column) {
    const std::string &name = names[column], numbered = fmt::format("{}column_{}", prefix, column + 1);
    if (used.contains(column)) continue;
    if (name != "_")
      skipped.push_back({name.empty() ? numbered : prefix + name, reason_to_skip(name, options)});
    if (given.size() == names.size() && given[column] == "_")
      skipped.push_back({numbered, "is skipped in data.columns"});
  }
  return skipped;
}

}  // namespace

bool is_channel(const std::string& name) {
  // A capital T alone is as likely to be a temperature.
  const std::string word = name == "T" ? "" : parse_column_name(name).word;
  const auto is_among = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
  };
  // pandas writes its row numbers under no name, and calls them this when it reads them back.
  const bool is_skipped = name.empty() || name == "_" || name.starts_with("Unnamed: ");
  return !is_skipped && !is_among(kTimeWords) && !is_among(kLabelWords) && !is_among(kGroupWords) &&
         !is_among(kCounterWords) && !is_foreign_time(name);
}

std::optional<int> find_column(const std::vector<std::string>& names,
                               std::initializer_list<std::string_view> words) {
  std::map<std::string, int, std::less<>> columns;
  for (int column = 0; column < std::ssize(names); ++column) {
    // A capital T alone is as likely to be a temperature.
    if (names[column] != "T") columns.emplace(parse_column_name(names[column]).word, column);
  }
  for (const std::string_view word : words) {
    if (const auto found = columns.find(word); found != columns.end()) return found->second;
  }
  return std::nullopt;
}

std::optional<int> find_time_column(const std::vector<std::string>& names) {
  if (const std::optional<int> column = find_column(names, kTimeWords)) return column;
  const auto foreign = std::ranges::find_if(names, is_foreign_time);
  return foreign == names.end() ? std::nullopt : std::optional(static_cast<int>(foreign - names.begin()));
}
std::optional<int> find_label_column(const std::vector<std::string>& names) {
  return find_column(names, kLabelWords);
}
std::optional<int> find_group_column(const std::vector<std::string>& names) {
  return find_column(names, kGroupWords);
}

bool hints_at_time(const std::string& name) {
  static const std::set<std::string> words{"time",   "timestamp", "epoch", "elapsed", "uptime",
                                           "millis", "micros",    "unix",  "utc"};
  return std::ranges::any_of(plain_parts(name), [](const std::string& part) { return words.contains(part); });
}

bool is_target(const std::string& name, const DataOptions& options) {
  return std::ranges::count(options.targets, lower_case(name), lower_case) > 0;
}

std::vector<std::string> given_columns(const DataOptions& options, int width) {
  for (const bool keeps_annotations : {true, false}) {
    std::vector<std::string> names = options.columns;
    std::erase_if(names, [&](const std::string& name) {
      return (is_target(name, options) && !options.targets_are_inputs) ||
             (!keeps_annotations && (name == "label" || name == "group"));
    });
    if (std::ssize(names) == width) return names;
  }
  return options.columns;
}

Columns assign_columns(std::vector<std::string> names, const ReadRequest& request, const std::string& place) {
  const DataOptions& options = request.options;
  const std::string& sensor = request.file.sensor;
  const std::string prefix = sensor.empty() ? "" : sensor + "_";
  // A forecast's targets are channels, so their names have the sensor's prefix too.
  const auto as_target = [&](const std::string& name) {
    return options.targets_are_inputs ? prefix + name : name;
  };
  Columns columns;
  // Targets are matched first, since one may well be named "target" or "class".
  for (const std::string& target : options.targets) {
    const auto name = std::ranges::find(names, lower_case(target),
                                        [&](const std::string& own) { return lower_case(as_target(own)); });
    if (name == names.end() || request.expected) continue;
    columns.targets.push_back(static_cast<int>(name - names.begin()));
    columns.target_names.push_back(target);
    columns.target_offsets.push_back(offset_of(target, options));
  }
  const std::vector<std::string> written = names;
  std::ranges::replace_if(
      names, [&](const std::string& name) { return is_target(as_target(name), options); }, "_");
  if (!has_targets(options.target_type)) columns.label = find_label_column(names);
  if (columns.label) columns.label_column = names[*columns.label];
  columns.group = find_group_column(names);
  if (!request.plan.group_column.empty()) columns.group = find_name(names, request.plan.group_column);
  if (columns.group) columns.group_column = names[*columns.group];
  if (columns.group && !request.plan.group_column.empty()) names[*columns.group] = "_";
  columns.has_time = find_time_column(names).has_value();
  if (!options.ignore_time && !options.asks_for_table()) columns.time = find_time_column(names);
  for (std::string& name : names) {
    const bool is_pose =
        options.target_type == TargetType::positions && sensor.empty() && is_pose_column(name);
    name = is_channel(name) && !is_pose ? composed(on_one_line(name).insert(0, prefix)) : "";
  }
  for (size_t column = 0; options.targets_are_inputs && column < names.size(); ++column) {
    if (is_target(as_target(written[column]), options))
      names[column] = composed(prefix + on_one_line(written[column]));
  }
  std::set<std::string> wanted, seen;
  for (const std::string& channel : options.channels) {
    if (const std::optional<int> column = find_name(names, channel))
      wanted.insert(lower_case(names[*column]));
  }
  for (int column = 0; column < std::ssize(names); ++column) {
    const std::string& name = names[column];
    if (name.empty() || (!options.channels.empty() && !wanted.contains(lower_case(name)))) continue;
    if (!seen.insert(lower_case(name)).second) {
      throw InputError(place, fmt::format("two columns are named {}", in_quotes(name)),
                       "Rename one, in the file or with data.columns.");
    }
    if (columns.channels.size() == kMostChannels) {
      throw InputError(place, fmt::format("more than {} channels", kMostChannels),
                       "A row is one moment, with a column for each channel. Choose some with data.channels. "
                       "If each row is a whole window, set data.shape = [rows, channels].");
    }
    columns.channels.push_back(column);
    columns.channel_names.push_back(checked_name(name, place));
    columns.units.push_back(unit_in(name));
    columns.offsets.push_back(offset_of(name, options));
    columns.signed_ranges.push_back(signed_range_of(name, options));
  }
  columns.skipped = columns_without_role(written, columns, prefix, options);
  return columns;
}

}  // namespace motesmith
