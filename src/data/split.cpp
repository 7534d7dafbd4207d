#include "data/split.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "data/names.h"
#include "data/split_units.h"

namespace motesmith {
namespace {

void hold_out_groups(Dataset& data, const DataOptions& options) {
  const std::string place = options.place("split.test_groups");
  for (const std::string& name : options.split.test_groups) {
    if (data.groups.empty()) {
      throw InputError(place, "the data has no groups",
                       "Put {group} in data.files, or add a column named group.");
    }
    const auto group = std::ranges::find(data.groups, plain_id(composed(name)));
    if (group == data.groups.end()) {
      throw InputError(place, "no labelled rows have the group " + in_quotes(name),
                       fmt::format("The groups are: {}.", join(data.groups)));
    }
    for (Segment& segment : data.segments) segment.test |= segment.unit == group - data.groups.begin();
  }
}

void hold_out_files(Dataset& data, const DataOptions& options) {
  for (const std::string& pattern : options.split.test_files) {
    const auto matches = [&](const fs::path& name) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; };
    bool any = false;
    for (Segment& segment : data.segments) {
      const fs::path name = data.recordings[segment.recording].name;
      if (matches(name) || matches(name.filename())) any = segment.test = true;
    }
    if (any) continue;
    throw InputError(
        options.place("split.test_files"), "no labelled recording matches " + in_quotes(pattern),
        fmt::format("Use *, ? and [abc] to match names such as {}.", in_quotes(data.recordings[0].name)));
  }
}

// Takes units in a seeded order while they bring the labels' test shares nearer to the one asked for, and
// then whichever are needed for every label to be tested. No label loses its last training unit.
void hold_out_share(Dataset& data, const SplitOptions& split, int window_rows) {
  LabelShares shares(data.labels.size());
  for (const Segment& segment : data.segments) {
    if (segment.rows >= window_rows) shares.add(segment.unit, segment.label, segment.rows);
  }
  std::vector<UnitShares> units = shares.by_unit();
  Random(split.seed).shuffle(units);

  std::vector<double> held(data.labels.size());
  std::set<int> chosen;
  const auto can_take = [&](const UnitShares& unit) {
    return !chosen.contains(unit.unit) && std::ranges::none_of(unit.shares, [&](const auto& entry) {
      return held[entry.first] + entry.second > 1 - 1e-9;
    });
  };
  // The change in the squared distance of the held shares from the one asked for.
  const auto harm = [&](const UnitShares& unit) {
    double sum = 0;
    for (const auto& [label, share] : unit.shares) {
      sum += share * (share + 2 * (held[label] - split.test_share));
    }
    return sum;
  };
  const auto take = [&](const UnitShares& unit) {
    chosen.insert(unit.unit);
    for (const auto& [label, share] : unit.shares) held[label] += share;
  };
  for (const UnitShares& unit : units) {
    if (can_take(unit) && harm(unit) < 0) take(unit);
  }
  for (int label = 0; label < std::ssize(held); ++label) {
    if (held[label] > 0) continue;
    const UnitShares* best = nullptr;
    for (const UnitShares& unit : units) {
      if (unit.shares.contains(label) && can_take(unit) && (!best || harm(unit) < harm(*best))) best = &unit;
    }
    if (best) take(*best);
  }
  for (Segment& segment : data.segments) segment.test = chosen.contains(segment.unit);
}

void warn_of_shared_groups(Dataset& data) {
  std::set<int> tested, shared;
  for (const Segment& segment : data.segments) {
    if (segment.test) tested.insert(segment.unit);
  }
  std::vector<std::string> names;
  for (const Segment& segment : data.segments) {
    if (!segment.test && tested.contains(segment.unit) && shared.insert(segment.unit).second) {
      names.push_back(data.groups[segment.unit]);
    }
  }
  if (names.empty()) return;
  data.warnings.push_back(fmt::format(
      "groups on both sides of the split: {}; the test score will overstate how the model does on new ones",
      first_few(names)));
}

std::string describe(const Dataset& data, std::string_view method, int Segment::*counted_by) {
  std::set<int> train, test;
  for (const Segment& segment : data.segments) (segment.test ? test : train).insert(segment.*counted_by);
  return fmt::format("by {}: {} train, {} test", method, train.size(), test.size());
}

}  // namespace

void hold_out_named(Dataset& data, const DataOptions& options) {
  const SplitOptions& split = options.split;
  if (!split.test_groups.empty() || !split.test_files.empty()) {
    for (Segment& segment : data.segments) segment.test = false;
    hold_out_groups(data, options);
    hold_out_files(data, options);
  }
}

void split_dataset(Dataset& data, const DataOptions& options, int window_rows) {
  const SplitOptions& split = options.split;
  if (std::ranges::any_of(data.segments, &Segment::test)) {
    if (!data.groups.empty()) warn_of_shared_groups(data);
    const auto piece = data.example_rows > 0 && data.groups.empty() ? &Segment::unit : &Segment::recording;
    data.split_method = !split.test_files.empty()    ? describe(data, "file name", piece)
                        : !split.test_groups.empty() ? describe(data, "group", &Segment::unit)
                                                     : describe(data, "folder", piece);
  } else {
    std::string method = !data.groups.empty() ? "group" : data.example_rows > 0 ? "example" : "recording";
    const std::string finer = divide_scarce_labels(data, window_rows, "test");
    if (!finer.empty()) method = finer;
    hold_out_share(data, split, window_rows);
    data.split_method = describe(data, method, &Segment::unit);
  }
  divide_scarce_labels(data, window_rows, "validation");
}

}  // namespace motesmith
