#include "data/split/split.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "data/split/draw.h"
#include "data/split/shared_runs.h"
#include "data/split/takes.h"
#include "data/split/units.h"
#include "data/text/name_words.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// A unit's draw comes from the name of its group or file or, for one example among many, from its values. Of
// several names the shortest is used, since a copy's name is usually longer.
std::vector<double> draws_of(const Dataset& data, uint64_t seed) {
  constexpr int kNone = -1, kSeveral = -2;
  std::vector<int> unit_of_recording(data.recordings.size(), kNone), unit_of_group(data.groups.size(), kNone);
  for (const Segment& segment : data.segments) {
    const auto note = [&](int& unit) {
      unit = unit == kNone || unit == segment.unit ? segment.unit : kSeveral;
    };
    note(unit_of_recording[segment.recording]);
    if (segment.group >= 0) note(unit_of_group[segment.group]);
  }
  const auto is_by_group = [&](const Segment& segment) {
    return segment.group >= 0 && unit_of_group[segment.group] != kSeveral;
  };
  const auto name_of = [&](const Segment& segment) -> const std::string& {
    return is_by_group(segment) ? data.groups[segment.group] : data.recordings[segment.recording].name;
  };
  std::vector<const Segment*> firsts(std::ranges::max(data.segments, {}, &Segment::unit).unit + 1);
  for (const Segment& segment : data.segments) {
    const Segment*& first = firsts[segment.unit];
    if (!first || name_of(segment).size() < name_of(*first).size()) first = &segment;
  }
  std::vector<double> draws(firsts.size());
  std::unordered_map<uint64_t, int> repeats;
  for (size_t unit = 0; unit < firsts.size(); ++unit) {
    const Segment* first = firsts[unit];
    if (!first) continue;
    if (is_by_group(*first)) {
      draws[unit] = draw_by_name(plain_parts(name_of(*first)), seed);
    } else if (data.example_rows == 0 || unit_of_recording[first->recording] != kSeveral) {
      draws[unit] = draw_by_name(parts_beside_label(name_of(*first), data.labels[first->label]), seed);
    } else {
      const uint64_t hash = hash_of_values(data, *first);
      draws[unit] = draw_by_content(hash, repeats[hash]++, seed);
    }
  }
  return draws;
}

// If a label is divided into blocks of time, the last blocks are its test data. Blocks from the middle would
// only ask a model to interpolate between their neighbours.
std::set<int> last_blocks(const Dataset& data, double test_share, int window_rows) {
  const std::map<int, double> places = block_positions(data);
  std::map<int, std::set<int>> by_label;
  for (const Segment& segment : data.segments) {
    if (segment.is_in_block && segment.rows >= window_rows) by_label[segment.label].insert(segment.unit);
  }
  std::set<int> chosen;
  for (const auto& [label, blocks] : by_label) {
    for (const int block : blocks) {
      const bool is_late = places.at(block) > 1 - test_share || block == *blocks.rbegin();
      if (is_late && block != *blocks.begin()) chosen.insert(block);
    }
  }
  return chosen;
}

// A stretch of time, and the units that were recorded in it.
struct Period {
  double first_s = INFINITY, last_s = -INFINITY, rows = 0;
  std::set<int> units;

  void add(const Period& other) {
    first_s = std::min(first_s, other.first_s);
    last_s = std::max(last_s, other.last_s);
    rows += other.rows;
    units.insert(other.units.begin(), other.units.end());
  }

  // Daily files often repeat a few rows of the day before.
  bool follows(const Period& earlier) const {
    return earlier.last_s - first_s <= 0.05 * std::min(last_s - first_s, earlier.last_s - earlier.first_s);
  }
};

// From the earliest on. Units that overlap in time share a period. It is empty if a unit has no clock.
std::vector<Period> periods_of(const Dataset& data, int window_rows) {
  std::map<int, Period> by_unit;
  for (const Segment& segment : data.segments) {
    if (segment.rows < window_rows) continue;
    const Recording& recording = data.recordings[segment.recording];
    if (segment.is_in_block || recording.rate_hz == 0) return {};
    const double first_s = recording.first_s + segment.start_s;
    by_unit[segment.unit].add({first_s,
                               first_s + (segment.rows - 1) / recording.rate_hz,
                               static_cast<double>(segment.rows),
                               {segment.unit}});
  }
  std::multimap<double, Period> by_start;
  for (const auto& [unit, period] : by_unit) by_start.emplace(period.first_s, period);
  std::vector<Period> periods;
  for (const auto& [first_s, period] : by_start) {
    if (periods.empty() || period.follows(periods.back())) periods.emplace_back();
    periods.back().add(period);
  }
  return periods;
}

// The units of the latest periods that together hold about the test share of the rows. It is empty unless
// there are several periods, and enough rows are left to train on.
std::set<int> latest_units(const Dataset& data, double test_share, int window_rows) {
  std::vector<Period> periods = periods_of(data, window_rows);
  double all_rows = 0;
  for (const Period& period : periods) all_rows += period.rows;
  Period tested;
  for (; periods.size() > 1 &&
         (tested.rows == 0 || tested.rows + periods.back().rows / 2 < test_share * all_rows);
       periods.pop_back())
    tested.add(periods.back());
  return tested.rows > (1 + test_share) / 2 * all_rows ? std::set<int>() : tested.units;
}

// Returns true if the test data is later than the training data.
bool hold_out_share(Dataset& data, const SplitOptions& split, int window_rows) {
  LabelShares shares(data.labels.size());
  for (const Segment& segment : data.segments) {
    if (segment.rows >= window_rows && !segment.is_in_block)
      shares.add(segment.unit, segment.label, segment.rows);
  }
  // Draws by content are spread less evenly than those by number.
  const int most_topped_up = data.example_rows > 0 && data.segments.size() > data.recordings.size() ? 3 : 1;
  std::set<int> chosen =
      split.is_chronological ? latest_units(data, split.test_share, window_rows) : std::set<int>();
  const bool is_latest = !chosen.empty() || std::ranges::all_of(data.segments, [&](const Segment& segment) {
    return segment.is_in_block || segment.rows < window_rows;
  });
  if (chosen.empty())
    chosen =
        choose_test_units(shares.by_unit(), draws_of(data, split.seed), split.test_share, most_topped_up);
  chosen.merge(last_blocks(data, split.test_share, window_rows));
  for (Segment& segment : data.segments) segment.test = chosen.contains(segment.unit);
  return is_latest;
}

void warn_of_shared_groups(Dataset& data) {
  std::set<int> tested, shared;
  for (const Segment& segment : data.segments) {
    if (segment.test) tested.insert(segment.group);
  }
  std::vector<std::string> names;
  for (const Segment& segment : data.segments) {
    if (!segment.test && tested.contains(segment.group) && shared.insert(segment.group).second)
      names.push_back(data.groups[segment.group]);
  }
  if (names.empty()) return;
  data.warnings.push_back(fmt::format(
      "groups on both sides of the split: {}; the test score will overstate how the model does on new ones",
      first_few(names)));
}

void warn_of_divided(Dataset& data, const DividedLabels& labels, std::string_view score) {
  const auto whose = [&](const std::vector<std::string>& names) {
    return data.targets.empty() ? " for " + first_few(names) : "";
  };
  if (!labels.by_take.empty()) {
    data.warnings.push_back(
        fmt::format("only one group to train on{}: its {} data comes from that same group, so the score will "
                    "be optimistic; record more groups",
                    whose(labels.by_take), score));
  }
  if (!labels.in_blocks.empty()) {
    data.warnings.push_back(
        fmt::format("only one recording to train on{}: its {} data is blocks of time from that same "
                    "recording, so the score will be optimistic; add more recordings",
                    whose(labels.in_blocks), score));
  }
}

std::string describe(const Dataset& data, std::string_view method, int Segment::*counted_by) {
  std::set<int> train, test;
  for (const Segment& segment : data.segments) (segment.test ? test : train).insert(segment.*counted_by);
  return fmt::format("by {}: {} train, {} test", method, train.size(), test.size());
}

std::string named_method(const Dataset& data, const SplitOptions& split) {
  if (!split.test_groups.empty() && split.test_files.empty()) return describe(data, "group", &Segment::group);
  const std::string method = split.test_files.empty() ? "folder" : "file name";
  if (data.example_rows == 0 || !data.groups.empty()) return describe(data, method, &Segment::recording);
  const auto tested = std::ranges::count(data.segments, true, &Segment::test);
  return fmt::format("by {}: {} train, {} test", method, std::ssize(data.segments) - tested, tested);
}

const char* unit_name(const Dataset& data, const TakeLinks& links, const DividedLabels& divided) {
  if (!divided.in_blocks.empty()) return "block of time";
  if (!data.groups.empty() && divided.by_take.empty()) return "group";
  return data.example_rows > 0 && !links.has_neighbours ? "example" : "recording";
}

}  // namespace

void hold_out_named_groups(Dataset& data, const DataOptions& options) {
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
    for (Segment& segment : data.segments) segment.test |= segment.group == group - data.groups.begin();
  }
}

void hold_out_named_files(Dataset& data, const DataOptions& options) {
  if (options.split.test_groups.empty() && options.split.test_files.empty()) return;
  for (Segment& segment : data.segments) segment.test = false;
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

void split_dataset(Dataset& data, const DataOptions& options, int window_rows) {
  const TakeLinks links = link_takes(data, options.split, options.cores);
  const bool is_named = std::ranges::any_of(data.segments, &Segment::test);
  if (is_named) {
    if (!data.groups.empty()) warn_of_shared_groups(data);
    data.split_method = named_method(data, options.split);
    // A test file of examples is divided into several units, even if neighbouring examples are alike.
    if (links.has_neighbours && data.groups.empty()) divide_scarce_labels(data, window_rows, Split::test);
  } else {
    const DividedLabels scarce = divide_scarce_labels(data, window_rows, Split::train);
    warn_of_divided(data, scarce, "test");
    const bool is_latest = hold_out_share(data, options.split, window_rows);
    data.split_method = describe(data, unit_name(data, links, scarce), &Segment::unit);
    if (options.split.is_chronological) {
      data.split_method +=
          is_latest ? "; the test data is the latest"
                    : "; the test data is not later, since the logs overlap in time or have no clock";
    }
    if (!data.inferred_groups.empty()) data.split_method += "; the groups are from " + data.inferred_groups;
    if (links.has_neighbours && data.groups.empty()) data.split_method += "; neighbouring examples are alike";
    if (links.shares_rows) data.split_method += "; copies and overlaps count as one";
  }
  if (links.shares_rows) remove_test_rows_from_training(data, window_rows, options.cores);
  DividedLabels divided = divide_scarce_labels(data, window_rows, Split::train);
  // Holding out blocks of examples is stricter than holding out single ones, so it needs no warning.
  if (is_named && links.has_neighbours) divided.in_blocks.clear();
  warn_of_divided(data, divided, "validation");
}

}  // namespace motesmith
