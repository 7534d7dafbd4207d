#include "data/detect/groups.h"

#include <algorithm>
#include <set>

#include "data/detect/name_groups.h"

namespace motesmith {
namespace {

bool are_in_both_splits(const Dataset& data, const std::vector<std::string>& group_of_recording) {
  std::set<std::string> tested;
  for (const Segment& segment : data.segments) {
    if (segment.test) tested.insert(group_of_recording[segment.recording]);
  }
  return std::ranges::any_of(data.segments, [&](const Segment& segment) {
    return !segment.test && tested.contains(group_of_recording[segment.recording]);
  });
}

// Returns true if the channel's values recur in other rows, as a group's do and a row's own id does not.
bool has_repeats(const Dataset& data, int channel) {
  std::set<float> values;
  for (const Segment& segment : data.segments) values.insert(data.row(segment, 0)[channel]);
  return data.medium != Medium::table || (values.size() > 1 && 2 * values.size() <= data.segments.size());
}

}  // namespace

bool are_real_groups(const Dataset& data, const std::string& column) {
  constexpr int64_t kFewestRowsEach = 16;
  std::set<std::pair<int, int>> by_label;
  int64_t rows = 0;
  for (const Segment& segment : data.segments) {
    by_label.emplace(segment.label, segment.group);
    rows += segment.rows;
  }
  const bool has_runs = data.example_rows > 0 ? 2 * data.groups.size() <= data.segments.size()
                                              : rows >= kFewestRowsEach * std::ssize(data.segments);
  // A column of words with an unknown name may be a mere category. It counts as groups only if it would leak
  // the label.
  const bool is_telling = by_label.size() == data.groups.size() &&
                          data.groups.size() >= 3 * data.labels.size() && data.targets.empty();
  return data.groups.size() > 1 && by_label.size() > data.labels.size() && has_runs &&
         (identity_of(column) != Identity::nothing || is_telling);
}

GroupGuess guess_groups(const Dataset& data, const std::vector<Identifier>& identifiers,
                        const std::vector<std::string>& word_columns,
                        const std::set<std::string>& tried_columns) {
  std::vector<std::string> columns = word_columns;
  for (const Identifier& one : identifiers) {
    if (one.could_be_group && has_repeats(data, one.channel)) columns.push_back(one.name);
  }
  const auto untried_column = [&](Identity identity) {
    const auto column = std::ranges::find_if(columns, [&](const std::string& name) {
      return identity_of(name) == identity && !tried_columns.contains(name);
    });
    return column == columns.end() ? std::string() : *column;
  };

  if (const std::string column = untried_column(Identity::person); !column.empty()) return {column};
  if (const std::vector<std::string> people = people_in_names(data); !people.empty())
    return {.of_recordings = people};
  // If the user's own split puts one of these parts in both training and test data, they are not groups.
  const std::vector<std::string> parts = shared_parts_of_names(data);
  if (!parts.empty() && !are_in_both_splits(data, parts)) return {.of_recordings = parts};
  if (const std::string column = untried_column(Identity::source); !column.empty()) return {column};
  return {data.targets.empty() ? untried_column(Identity::nothing) : ""};
}

}  // namespace motesmith
