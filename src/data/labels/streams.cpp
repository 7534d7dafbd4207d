#include "data/labels/streams.h"

#include <fmt/core.h>

#include <utility>
#include "base/error.h"
#include "data/detect/columns.h"
#include "data/formats/table.h"
#include "data/io/sources.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

constexpr const char* kEventsForm =
    "The header must have file, event and start_s, and may have end_s. Times are seconds from the "
    "recording's first row.";

std::optional<int> events_column(const Table& table, std::initializer_list<std::string_view> words,
                                 const char* needed) {
  const std::optional<int> column = find_column(table.header(), words);
  if (!column && needed)
    throw InputError(table.header_place(), fmt::format("no column {}", needed), kEventsForm);
  return column;
}

std::optional<double> seconds_at(Table& table, int column) {
  const double unit_s = parse_column_name(table.column_names({}, "")[column]).unit_s;
  const std::optional<double> time = table.number(column);
  return time && unit_s > 0 ? *time * unit_s : time;
}

// Finds a recording by its path, or by the end of its path.
int recording_named(const Dataset& data, std::string_view name, const std::string& place) {
  std::vector<std::string> names;
  std::vector<int> fitting;
  for (const Recording& recording : data.recordings) {
    const auto index = static_cast<int>(names.size());
    if (names.emplace_back(recording.name) == name) return index;
    const std::string ending = "/" + std::string(name), path = "/" + recording.name;
    if (path.ends_with(ending) || fs::path(path).replace_extension().string().ends_with(ending))
      fitting.push_back(index);
  }
  if (fitting.size() == 1) return fitting[0];
  throw InputError(
      place,
      fmt::format("{} recording is called {}", fitting.empty() ? "no" : "more than one", in_quotes(name)),
      "Give its path under data.path, such as " + names[fitting.empty() ? 0 : fitting[0]] + ".");
}

}  // namespace

void divide_streams(Dataset& data) {
  if (data.example_rows > 0) data.streams.clear();
  std::vector<std::vector<Segment>> by_recording(data.recordings.size());
  for (const Segment& segment : data.segments) by_recording[segment.recording].push_back(segment);
  for (const Segment& whole : std::exchange(data.streams, {})) {
    std::vector<Segment>& segments = by_recording[whole.recording];
    if (segments.empty()) continue;
    std::ranges::sort(segments, {}, &Segment::first_row);
    const int end = whole.first_row + whole.rows;
    auto next = std::ranges::lower_bound(segments, whole.first_row, {}, &Segment::first_row);
    const auto open = [&](int row, double start_s, const Segment& owner) {
      data.streams.push_back(
          {whole.recording, row, end - row, -1, owner.unit, owner.test, start_s, owner.group});
    };
    open(whole.first_row, whole.start_s,
         next != segments.end() && next->first_row < end ? *next : segments[0]);
    for (; next != segments.end() && next->first_row < end; ++next) {
      Segment& last = data.streams.back();
      if (next->unit == last.unit && next->test == last.test) continue;
      last.rows = next->first_row - last.first_row;
      open(next->first_row, next->start_s, *next);
    }
  }
}

void read_events(Dataset& data, const DataOptions& options) {
  if (options.events_file.empty()) return;
  if (data.rate_hz == 0 || data.streams.empty())
    throw InputError(options.place("rules.events"), "events need recordings over time, with a rate",
                     "Set data.rate_hz, or remove this.");
  Table table(data_root(options) / options.events_file);
  const std::optional<int> file = events_column(table, {"file", "filename", "file_name", "path", "recording"},
                                                data.recordings.size() > 1 ? "file" : nullptr),
                           name = events_column(table, {"event", "label", "name"}, "event"),
                           start = events_column(table, {"start", "start_time", "begin", "from", "time"},
                                                 "start_s"),
                           end = events_column(table, {"end", "end_time", "stop", "to"}, nullptr);
  std::vector<std::string> lost;
  while (table.next()) {
    if (table.repeats_header()) continue;
    if (const auto width_mismatch = table.width_mismatch())
      throw InputError(table.place(), *width_mismatch, kEventsForm);
    const std::optional<double> start_s = seconds_at(table, *start),
                                end_s = end && !table.cell(*end).empty() ? seconds_at(table, *end) : start_s;
    if (!start_s || !end_s || *end_s < *start_s)
      throw InputError(table.place(), "its times are not numbers in order", kEventsForm);
    const int recording = file ? recording_named(data, table.cell(*file), table.place()) : 0;
    const auto stream = std::ranges::find_if(data.streams, [&](const Segment& some) {
      return some.recording == recording && *start_s >= some.start_s &&
             *start_s <= some.start_s + some.rows / data.rate_hz;
    });
    if (stream == data.streams.end()) {
      lost.push_back(table.place());
    } else {
      data.events.push_back({checked_name(table.cell(*name), table.place()),
                             static_cast<int>(stream - data.streams.begin()), *start_s, *end_s});
    }
  }
  if (data.events.empty())
    throw InputError(table.header_place(), "no event lies within a labelled recording", kEventsForm);
  if (!lost.empty())
    data.warnings.push_back(fmt::format(
        "events that lie in no labelled recording were left out: {}; times are seconds from its first row",
        first_few(lost)));
}

}  // namespace motesmith
