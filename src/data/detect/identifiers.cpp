#include "data/detect/identifiers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/detect/columns.h"
#include "data/detect/sensors.h"
#include "data/text/column_names.h"
#include "data/text/name_words.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

constexpr int64_t kFewestRowsToJudge = 16;

bool is_id_word(const std::string& word) { return word == "id" || word == "uid" || word == "uuid"; }

// These words may also name a reading, such as a glove's index finger.
bool is_row_number_word(const std::string& word) {
  static const std::set<std::string> words{"index",  "idx",     "row",    "no",     "nr",  "num",
                                           "number", "n",       "sample", "record", "seq", "key",
                                           "count",  "counter", "frame",  "line"};
  return words.contains(word) || is_id_word(word);
}

bool is_clock_word(const std::string& word) {
  static const std::set<std::string> words{"time", "ts",      "timestamp", "stamp",   "uptime", "clock",
                                           "tick", "ticks",   "ms",        "sec",     "secs",   "epoch",
                                           "date", "created", "updated",   "elapsed", "counter"};
  return words.contains(word);
}

struct ValueUse {
  int label = 0;  // It is -1 if the value occurs with several labels.
  int64_t rows = 0;
};
using ValueUses = std::map<float, ValueUse>;

// A view of one channel's values over all the segments.
class ChannelView {
 public:
  ChannelView(const Dataset& data, int channel) : data_(data), channel_(channel) {}

  // Returns true if every value passes the test.
  template <class Test>
  bool all(const Test& test) const {
    return std::ranges::all_of(data_.segments, [&](const Segment& segment) {
      for (int row = 0; row < segment.rows; ++row) {
        if (!test(segment, data_.row(segment, row)[channel_])) return false;
      }
      return true;
    });
  }

  bool is_whole_numbers() const {
    return all([](const Segment&, float value) { return value == std::floor(value); });
  }

  // Returns true if each label has a single value, and the labels do not all have the same.
  bool is_label_code() const {
    std::vector<float> codes(data_.labels.size(), NAN);
    int64_t rows = 0;
    const bool is_fixed = all([&](const Segment& segment, float value) {
      ++rows;
      float& code = codes[segment.label];
      return value == (code = std::isnan(code) ? value : code);
    });
    std::erase_if(codes, [](float code) { return std::isnan(code); });
    return is_fixed && rows >= kFewestRowsToJudge && std::set(codes.begin(), codes.end()).size() > 1;
  }

  // Returns true if each label has its own value in all but a few of its rows.
  bool is_nearly_label_code(const ValueUses& values) const {
    if (values.size() != data_.labels.size() || values.size() < 2) return false;
    std::vector<std::map<float, double>> counts(values.size());
    all([&](const Segment& segment, float value) { return ++counts[segment.label][value] > 0; });
    std::set<float> codes;
    for (const std::map<float, double>& own : counts) {
      double rows = 0;
      for (const auto& [value, count] : own) rows += count;
      for (const auto& [value, count] : own) {
        if (count >= 0.98 * rows && rows >= kFewestRowsToJudge) codes.insert(value);
      }
    }
    return codes.size() == values.size();
  }

  // Returns the differences between consecutive rows, for an even sample of a few thousand.
  std::vector<double> steps() const {
    constexpr size_t kMostSegments = 4096, kMostSteps = 8192;
    const size_t every = 1 + data_.segments.size() / kMostSegments,
                 each = kMostSteps * every / data_.segments.size() + 1;
    const auto width = std::ssize(data_.channels);
    std::vector<double> found;
    for (size_t index = 0; index < data_.segments.size(); index += every) {
      const Segment& segment = data_.segments[index];
      const int first = data_.medium == Medium::table && segment.first_row > 0 ? 0 : 1;
      for (int row = first; row < segment.rows && std::cmp_less(row - first, each); ++row) {
        const float* value = data_.row(segment, row) + channel_;
        found.push_back(double{*value} - value[-width]);
      }
    }
    return found;
  }

  ValueUses uses_of_values() const {
    ValueUses uses;
    all([&](const Segment& segment, float value) {
      ValueUse& use = uses.try_emplace(value, ValueUse{segment.label}).first->second;
      use = {use.label == segment.label ? use.label : -1, use.rows + 1};
      return true;
    });
    return uses;
  }

  bool is_held_in_segments() const {
    return all([&](const Segment& segment, float value) { return value == data_.row(segment, 0)[channel_]; });
  }

 private:
  const Dataset& data_;
  int channel_;
};

template <class Test>
bool are_nearly_all(const std::vector<double>& steps, double share, const Test& holds) {
  return std::ssize(steps) >= kFewestRowsToJudge &&
         static_cast<double>(std::ranges::count_if(steps, holds)) >=
             share * static_cast<double>(steps.size());
}

// This test and the next allow for a rare restart of the counter.
bool counts_by_one(const std::vector<double>& steps) {
  return are_nearly_all(steps, 0.98, [](double step) { return step == 1; });
}

bool rises_steadily(const std::vector<double>& steps) {
  if (!are_nearly_all(steps, 0.98, [](double step) { return step > 0; })) return false;
  const double usual = median(steps, Middle::upper);
  return are_nearly_all(steps, 0.9, [&](double step) { return std::abs(step - usual) <= usual / 4; });
}

bool rises_with_each_row(const std::vector<double>& steps) {
  return std::ssize(steps) >= 2 * kFewestRowsToJudge && std::ranges::min(steps) > 0;
}

double span_of(const ValueUses& values) { return double{values.rbegin()->first} - values.begin()->first + 1; }

// Returns true if values repeat far less often than readings over so narrow a range would.
bool is_unique_beyond_chance(const ValueUses& values, size_t rows) {
  const auto count = static_cast<double>(rows);
  const double expected = count + span_of(values) * std::expm1(-count / span_of(values));
  return expected >= 10 && count - static_cast<double>(values.size()) <= 0.2 * expected;
}

bool is_dense_range(const ValueUses& values) {
  return span_of(values) <= 2 * static_cast<double>(values.size());
}

// Accepts seconds or milliseconds from 2001 to 2039 that span ten minutes or more.
bool are_unix_times(const ValueUses& values) {
  return std::ranges::any_of(std::array{1.0, 1e3}, [&](double second) {
    return values.begin()->first > 1e9 * second && values.rbegin()->first < 2.2e9 * second &&
           span_of(values) > 600 * second;
  });
}

// Returns true if each value occurs with only one label, too often for chance. Two innocent cases are
// excluded: a table's reading that passes a threshold, and a constant that only one recording has.
bool leaks_label(const Dataset& data, const ValueUses& values) {
  int64_t changes = 0;
  ValueUse before = values.begin()->second;
  bool are_equally_common = true;
  for (const auto& [value, use] : values) {
    if (use.label < 0) return false;
    changes += use.label != before.label;
    are_equally_common &= use.rows == std::exchange(before, use).rows;
  }
  const auto labels = std::ssize(data.labels), distinct = std::ssize(values),
             cases = std::ssize(data.segments);
  if (labels < 2 || distinct <= labels) return false;
  if (data.medium == Medium::table)
    return (changes > 2 * labels || are_equally_common) && cases >= 4 * distinct;
  return cases - distinct >= 12 || (changes < labels && distinct >= 6 * labels);
}

[[noreturn]] void refuse_channel(const Dataset& data, const DataOptions& options, int channel,
                                 std::string_view doubt) {
  throw InputError(
      options.path.string(), fmt::format("the column {} {}", in_quotes(data.channels[channel]), doubt),
      "List the device's own readings in data.channels, with this column or without it. If it names a person "
      "or a device, call it group in data.columns.");
}

// Returns true if each value determines the target, and the target jumps about as the values rise.
bool leaks_target(const Dataset& data, int channel) {
  std::map<float, float> targets;
  for (const Segment& segment : data.segments) {
    const float target = data.recordings[segment.recording].targets[segment.first_row * data.targets.size()];
    if (targets.try_emplace(data.row(segment, 0)[channel], target).first->second != target) return false;
  }
  size_t turns = 0;
  float before = targets.begin()->second, slope = 0;
  for (const auto& [value, target] : targets) {
    turns += (target - before) * slope < 0;
    slope = target - std::exchange(before, target);
  }
  return targets.size() >= 8 && data.segments.size() >= 3 * targets.size() && 5 * turns > 2 * targets.size();
}

// The verdict on one channel. If it is neither clearly an identifier nor a reading, `doubt` says why.
struct Finding {
  std::optional<Identifier> identifier;
  const char* doubt = nullptr;
};

// Temperatures and angles rise steadily too, so a channel with fractions counts as a clock only if it is
// named like one.
Finding find_in_signal(const ChannelView& view, const std::vector<std::string>& words, bool is_whole) {
  const std::vector<double> steps = view.steps();
  if (!rises_steadily(steps)) return {};
  if (std::ranges::any_of(words, is_clock_word) || (is_whole && counts_by_one(steps)))
    return {Identifier{.reason = "counts the rows or the time"}};
  return {.doubt =
              is_whole ? "rises at one pace in every recording, so it may be a clock or a reading" : nullptr};
}

Finding find_in_table(const Dataset& data, const ChannelView& view, const std::vector<std::string>& words,
                      const ValueUses& whole_values) {
  const std::vector<double> steps = view.steps();
  const bool is_whole = !whole_values.empty(), is_regression = data.kind == Kind::regress;
  const bool is_unix_time = is_whole && are_unix_times(whole_values);
  const bool is_unique = is_whole && is_unique_beyond_chance(whole_values, data.segments.size());
  const bool is_dense = counts_by_one(steps) || (is_unique && is_dense_range(whole_values));
  const bool only_rises = rises_steadily(steps) || (is_whole && rises_with_each_row(steps));
  const bool is_named = words.empty() || is_row_number_word(words.back());
  const Identifier numbering{.reason = "numbers the rows, or gives their time", .could_be_order = true};
  if ((is_dense || is_unique) && is_named) return {numbering};
  if ((is_unix_time || only_rises) && std::ranges::any_of(words, is_clock_word)) return {numbering};
  if (is_dense && !is_regression) return {numbering};
  if (is_dense || is_unique) return {.doubt = "may number the rows, or be an input that was swept"};
  if (is_unix_time || (only_rises && !is_regression))
    return {.doubt = "may be a clock, or an input that was swept"};
  return {};
}

Finding find_in_channel(const Dataset& data, int channel) {
  const ChannelView view(data, channel);
  const bool is_table = data.medium == Medium::table;
  if (view.is_label_code()) return {Identifier{.reason = "restates the label"}};
  const std::string& name = data.channels[channel];
  const bool is_whole = view.is_whole_numbers();
  if (is_whole && identity_of(name) != Identity::nothing) {
    // A motor's currents are named id and iq. Also, no identifier changes with most rows of a signal.
    const std::vector<double> steps = view.steps();
    const bool is_reading =
        is_table ? lower_case(name) == "id" && std::ranges::count(data.channels, "iq", lower_case) > 0
                 : 2 * std::ranges::count(steps, 0) < std::ssize(steps) && !rises_steadily(steps);
    if (!is_reading) return {Identifier{0, "is an identifier", true, true}};
  }
  const ValueUses values =
      is_whole && (is_table || view.is_held_in_segments()) ? view.uses_of_values() : ValueUses();
  Finding found = is_table ? find_in_table(data, view, plain_parts(name), values)
                           : find_in_signal(view, plain_parts(name), is_whole);
  if (found.identifier || found.doubt || values.empty()) return found;
  if (leaks_label(data, values) || (data.kind == Kind::regress && leaks_target(data, channel)))
    return {.doubt = "may be an id, since each of its values occurs with only one label or target"};
  if (view.is_nearly_label_code(values))
    return {.doubt = "may be the label's code, since it nearly always matches the label"};
  return {};
}

}  // namespace

Identity identity_of(const std::string& heading) {
  std::vector<std::string> words = plain_parts(heading);
  if (words.empty()) return Identity::nothing;
  if (std::string& last = words.back(); last.size() > 2 && last.ends_with("id")) {
    const std::string stem = last.substr(0, last.size() - 2);
    if (is_person_word(stem) || is_source_word(stem) || is_row_number_word(stem)) words = {stem, "id"};
  }
  const bool is_id = is_id_word(words.back());
  static const std::set<std::string> endings{"no", "nr", "num", "number", "name", "code", "idx", "index"};
  if (words.size() > 1 && (is_id || endings.contains(words.back()))) words.pop_back();
  if (find_label_column({words.back()})) return Identity::nothing;
  if (words.size() == 1 && (is_person_word(words[0]) || words[0] == "name")) return Identity::person;
  // A day's number may come from a calendar, which a device has too.
  const bool is_source = words.size() == 1 && is_source_word(words[0]) && words[0] != "day";
  return is_id || is_source ? Identity::source : Identity::nothing;
}

std::vector<Identifier> find_identifiers(const Dataset& data, const DataOptions& options) {
  std::vector<Identifier> found;
  if (!options.channels.empty() || is_sound_or_image(data.medium) || options.kind == Kind::odometry ||
      data.channels.size() == 1)
    return found;
  // An axis of a sensor, or a column with a unit, is a reading whatever its values do.
  std::set<int> axes;
  for (const Triad& triad : find_triads(data.channels))
    axes.insert(triad.channels.begin(), triad.channels.end());
  for (int channel = 0; channel < std::ssize(data.channels); ++channel) {
    if (axes.contains(channel) || !unit_in(data.channels[channel]).empty()) continue;
    const Finding one = find_in_channel(data, channel);
    if (one.doubt) refuse_channel(data, options, channel, one.doubt);
    if (!one.identifier) continue;
    found.push_back(*one.identifier);
    found.back().channel = channel;
    found.back().name = data.channels[channel];
  }
  // If every channel looks like an identifier, the user must mean them as inputs.
  if (found.size() == data.channels.size())
    std::erase_if(found, [](const Identifier& one) { return !one.could_be_group; });
  if (found.size() == data.channels.size())
    refuse_channel(data, options, 0, "is an identifier, and so is every other column");
  return found;
}

void remove_channels(Dataset& data, const std::vector<Identifier>& identifiers) {
  if (identifiers.empty()) return;
  std::vector<bool> is_removed(data.channels.size());
  std::vector<std::string> notes;
  for (const Identifier& one : identifiers) {
    is_removed[one.channel] = true;
    notes.push_back(fmt::format("{}, which {}", in_quotes(one.name), one.reason));
  }
  const auto compact = [&](auto& values) {
    size_t kept = 0;
    for (size_t at = 0; at < values.size(); ++at) {
      if (!is_removed[at % is_removed.size()]) std::swap(values[kept++], values[at]);
    }
    values.resize(kept);
  };
  const auto order = std::ranges::find(identifiers, true, &Identifier::could_be_order);
  for (Recording& recording : data.recordings) {
    if (data.medium == Medium::table && order != identifiers.end() && recording.row_order.empty()) {
      for (size_t at = order->channel; at < recording.samples.size(); at += is_removed.size())
        recording.row_order.push_back(recording.samples[at]);
    }
    compact(recording.samples);
    compact(recording.units);
  }
  compact(data.channels);

  data.warnings.push_back(fmt::format("not used as input: {}; to use such a column, list it in data.channels",
                                      join(notes, "; ")));
}

}  // namespace motesmith
