#include "problem/identity_details.h"

#include <fmt/core.h>

#include <array>
#include <set>
#include <sstream>

#include "base/hash.h"
#include "base/text.h"
#include "task/domain.h"

namespace motesmith {
namespace {

// More would slow every reading of the study.
constexpr size_t kMostListedRecordings = 5000;

// The rows, labels and groups of some segments, with a hash of their values.
struct SegmentTotals {
  int64_t rows = 0, test_rows = 0;
  std::set<std::string> labels, groups;
  uint64_t hash = 0;

  void add(const Dataset& data, const Segment& segment) {
    rows += segment.rows;
    test_rows += segment.test ? segment.rows : 0;
    const std::string label =
        segment.label >= 0 && segment.label < std::ssize(data.labels) ? data.labels[segment.label] : "";
    if (!label.empty()) labels.insert(label);
    if (segment.group >= 0 && segment.group < std::ssize(data.groups))
      groups.insert(data.groups[segment.group]);
    hash = hash_bytes(std::as_bytes(std::span(data.row(segment, 0), data.row(segment, segment.rows))),
                      hash_text(label, hash));
  }

  std::string text() const {
    const auto listed = [](const std::set<std::string>& names, const char* before, const char* plural) {
      if (names.size() > 3) return fmt::format(" of {} {}", names.size(), plural);
      return names.empty() ? std::string() : before + join({names.begin(), names.end()}, "/");
    };
    const std::string split = test_rows == 0      ? "training"
                              : test_rows == rows ? "test"
                                                  : fmt::format("both sides, {} to test,", test_rows);
    return fmt::format("{} rows{}{} for {} (values {})", rows, listed(labels, " of ", "labels"),
                       listed(groups, " in group ", "groups"), split, short_digits(hash));
  }
};

}  // namespace

Facts details_of(const Dataset& data) {
  const bool lists_each = data.recordings.size() <= kMostListedRecordings;
  std::map<std::string, SegmentTotals> totals;
  for (const Segment& segment : data.segments) {
    const std::string name = lists_each ? data.recordings[segment.recording].name
                             : segment.label < 0 || data.labels.empty()
                                 ? "the data"
                                 : "the label " + data.labels[segment.label];
    totals[name].add(data, segment);
  }
  for (const Recording& recording : data.recordings) {
    if (!lists_each || !totals.contains(recording.name)) continue;
    uint64_t& hash = totals[recording.name].hash;
    hash = hash_bytes(std::as_bytes(std::span(recording.targets)), hash);
    hash = hash_bytes(std::as_bytes(std::span(recording.journey.truth)), hash);
  }
  Facts facts;
  for (const auto& [name, total] : totals) facts[name] = total.text();
  uint64_t events = 0;
  for (const Event& event : data.events)
    events = hash_text(fmt::format("{} {} {}", event.name, event.start_s, event.end_s), events);
  if (!data.events.empty())
    facts[kEventsFact] = fmt::format("{} long (values {})", data.events.size(), short_digits(events));
  return facts;
}

Facts details_of(const Board& board) {
  return {{"the chip", board.chip},
          {"the core", board.core},
          {"the clock", fmt::format("{:g} MHz", static_cast<double>(board.clock_hz) / 1e6)},
          {"the board's RAM", fmt::format("{} bytes", board.ram_bytes)},
          {"the board's flash", fmt::format("{} bytes", board.flash_bytes)},
          {"compiler_flags", join(board.compiler_flags, " ")},
          {"the power", fmt::format("{:g} mW", board.power_mw)}};
}

Facts details_of(const RuleSettings& rules) {
  constexpr std::array kReasoners{"rules", "distilled", "learned"};
  Facts facts{{"rules.history", fmt::format("{:g} s", rules.history_s)},
              {"rules.depth", std::to_string(rules.depth)},
              {"rules.reasoner", kReasoners.at(static_cast<size_t>(rules.reasoner))}};
  if (rules.tolerance_s) facts["rules.tolerance"] = fmt::format("{:g} s", *rules.tolerance_s);
  // Lines are named by their text, since one new line would change the number of every later one.
  std::istringstream lines(rules.text);
  for (std::string line; std::getline(lines, line);) facts[fmt::format("the line `{}`", line)] = "there";
  for (const FunctionSettings& function : rules.functions) {
    facts["functions." + function.name] =
        fmt::format("{} outputs and {} of state (source {})", function.outputs, function.state,
                    short_digits(hash_text(function.source)));
    for (const Parameter& param : function.params) facts[param.name] = to_string(param.domain);
  }
  return facts;
}

std::string short_digits(uint64_t hash) { return hash_digits(hash).substr(0, 6); }

}  // namespace motesmith
