#include "data/split/groups.h"

#include <algorithm>
#include <set>

#include "data/split/name_groups.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// An id for each row is no group, and neither is one for each label.
bool are_real_groups(const Dataset& data) {
  constexpr int64_t kFewestRowsEach = 16;
  std::set<std::pair<int, int>> by_label;
  int64_t rows = 0;
  for (const Segment& segment : data.segments) {
    by_label.emplace(segment.label, segment.group);
    rows += segment.rows;
  }
  const bool has_runs = data.example_rows > 0 ? 2 * data.groups.size() <= data.segments.size()
                                              : rows >= kFewestRowsEach * std::ssize(data.segments);
  // Words under an unknown heading may be a category. They matter where they would give the label away.
  const bool is_telling = by_label.size() == data.groups.size() &&
                          data.groups.size() >= 3 * data.labels.size() && data.targets.empty();
  return data.groups.size() > 1 && by_label.size() > data.labels.size() && has_runs &&
         (identity_of(data.group_column) != Identity::nothing || is_telling);
}

bool are_in_both_splits(const Dataset& data, const std::vector<std::string>& group_of_recording) {
  std::set<std::string> tested;
  for (const Segment& segment : data.segments) {
    if (segment.test) tested.insert(group_of_recording[segment.recording]);
  }
  return std::ranges::any_of(data.segments, [&](const Segment& segment) {
    return !segment.test && tested.contains(group_of_recording[segment.recording]);
  });
}

void adopt_groups(Dataset& data, const std::vector<std::string>& group_of_recording) {
  std::set<std::string> names;
  for (const Segment& segment : data.segments) names.insert(group_of_recording[segment.recording]);
  data.groups = {names.begin(), names.end()};
  for (Segment& segment : data.segments) {
    segment.group = static_cast<int>(
        std::ranges::lower_bound(data.groups, group_of_recording[segment.recording]) - data.groups.begin());
  }
  // A recording that is a group of its own would be no example.
  const auto shown = std::ranges::min_element(group_of_recording, {}, &std::string::size);
  data.group_source = "the file names, such as " + in_quotes(*shown) + " in " +
                      data.recordings[shown - group_of_recording.begin()].name;
}

// Whether some value of the channel comes back in another row, as a group's does and a row's own id does not.
bool has_repeats(const Dataset& data, int channel) {
  std::set<float> values;
  for (const Segment& segment : data.segments) values.insert(data.row(segment, 0)[channel]);
  return data.medium != Medium::table || (values.size() > 1 && 2 * values.size() <= data.segments.size());
}

}  // namespace

bool infer_groups(Dataset& data, const std::vector<Identifier>& identifiers,
                  const std::vector<std::string>& word_columns, DataOptions& options) {
  Corrections& corrections = options.corrections;
  if (!corrections.group_column.empty()) {
    data.group_column = corrections.group_column;
    data.group_source = "the column " + in_quotes(data.group_column);
    data.has_skipped_channels = true;
    if (are_real_groups(data)) return true;
    corrections.group_column.clear();
    return false;
  }
  if (!data.groups.empty() || options.split.is_independent || options.kind == Kind::odometry) return true;

  std::vector<std::string> columns = word_columns;
  for (const Identifier& one : identifiers) {
    if (one.could_be_group && has_repeats(data, one.channel)) columns.push_back(data.channels[one.channel]);
  }
  const auto tries_column = [&](Identity identity) {
    const auto column = std::ranges::find_if(columns, [&](const std::string& name) {
      return identity_of(name) == identity && !corrections.tried_group_columns.contains(name);
    });
    if (column == columns.end()) return false;
    corrections.tried_group_columns.insert(corrections.group_column = *column);
    return true;
  };
  if (tries_column(Identity::person)) return false;
  std::vector<std::string> named = people_in_names(data);
  if (named.empty()) {
    named = shared_parts_of_names(data);
    // The user's own split shows that these are not what it keeps apart.
    if (!named.empty() && are_in_both_splits(data, named)) named.clear();
  }
  if (named.empty())
    return !tries_column(Identity::source) && !(data.targets.empty() && tries_column(Identity::nothing));
  adopt_groups(data, named);
  return true;
}

}  // namespace motesmith
