#include "data/labels/label_ranges.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "data/detect/columns.h"
#include "data/formats/table.h"
#include "data/io/storage.h"
#include "data/text/names.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

struct LabelColumns {
  std::optional<int> file, id, label, group, start, end;
  bool counts_rows = false;
};

LabelColumns find_label_columns(const Table& table, const std::vector<std::string>& names) {
  LabelColumns found{.file = find_column(names, {"file", "filename", "file_name", "path", "recording"}),
                     .label = find_label_column(names),
                     .group = find_group_column(names),
                     .start = find_column(names, {"first_row"}),
                     .end = find_column(names, {"last_row"})};
  if (!found.file) found.id = find_column(names, {"id"});
  found.counts_rows = found.start || found.end;
  if (!found.counts_rows) {
    found.start = find_column(names, {"start", "start_time", "label_start", "begin", "onset", "from"});
    found.end = find_column(names, {"end", "end_time", "label_end", "stop", "to"});
    if (find_column(names, {"onset"}) && !found.end) found.end = find_column(names, {"offset"});
  }
  // Numbers beside whole-file labels may be ranges under unknown column names, so they are not ignored.
  const std::set<int> known{found.file.value_or(-1), found.id.value_or(-1), found.label.value_or(-1),
                            found.group.value_or(-1)};
  bool has_unknown = false;
  for (int column = 0; column < std::ssize(names); ++column) {
    has_unknown |= !known.contains(column) && names[column] != "_" && !table.holds_words(column);
  }
  if (!found.label || found.start.has_value() != found.end.has_value() || (!found.start && has_unknown)) {
    throw InputError(
        table.header_place(), "cannot tell the label file's columns",
        "Name them, in a header or in data.label_columns: file, start, end and label; first_row and "
        "last_row may replace the times, and \"_\" skips a column.");
  }
  return found;
}

// Reads a row number, or a time in seconds.
double read_bound(Table& table, int column, const std::string& name, bool counts_rows,
                  TimestampReader& dates) {
  const std::optional<long double> timestamp = dates.read(table.cell(column));
  dates.check_guess(table.place());
  if (timestamp && !counts_rows) return static_cast<double>(*timestamp);
  const std::optional<double> value = table.number(column);
  if (!value || (counts_rows && (*value < 1 || *value != std::floor(*value)))) {
    throw InputError(table.place(), fmt::format("{} is no {}", in_quotes(table.cell(column)), name),
                     counts_rows ? "Rows are whole numbers, counted from 1, with no thousands separators."
                                 : "Write a number of seconds, or a time such as 00:01:30.5.");
  }
  const double unit_s = parse_column_name(name).unit_s;
  if (unit_s > 0 || counts_rows) return unit_s > 0 ? *value * unit_s : *value;
  // Only the Unix epoch, from 2001 to 2096, gives numbers of these sizes.
  for (const double per_second : {1e3, 1e6, 1e9}) {
    if (*value > 1e9 * per_second && *value < 4e9 * per_second) return *value / per_second;
  }
  return *value;
}

std::vector<LabelRange> read_label_table(const fs::path& path, const DataOptions& options) {
  Table table(path);
  const std::vector<std::string> names = table.column_names(options.label_columns, "data.label_columns");
  const LabelColumns columns = find_label_columns(table, names);
  const auto text = [&](const std::optional<int>& column) {
    return column ? checked_name(table.cell(*column), table.place()) : "";
  };
  TimestampReader dates(options.date_order);
  const auto bound = [&](const std::optional<int>& column) {
    return column ? read_bound(table, *column, names[*column], columns.counts_rows, dates) : 0;
  };
  std::vector<LabelRange> ranges;
  while (table.next()) {
    if (table.repeats_header()) continue;
    if (const auto cause = table.width_mismatch())
      throw InputError(table.place(), *cause, "Correct or remove the line.");
    ranges.push_back({.place = table.place(),
                      .file = file_key(text(columns.file)),
                      .id = plain_id(text(columns.id)),
                      .group = plain_id(text(columns.group)),
                      .label = text(columns.label),
                      .bounds = !columns.start        ? LabelRange::Bounds::whole
                                : columns.counts_rows ? LabelRange::Bounds::rows
                                                      : LabelRange::Bounds::seconds,
                      .start = bound(columns.start),
                      .end = bound(columns.end)});
  }
  return ranges;
}

// A line has a start and an end in seconds, and a text, with tabs between them.
std::optional<LabelRange> audacity_label(std::string_view line) {
  const size_t first = line.find('\t'), second = line.find('\t', first + 1);
  if (second == std::string::npos || line.find('\t', second + 1) != std::string::npos) return std::nullopt;
  const double start = parse_number(line.substr(0, first)).value_or(NAN),
               end = parse_number(line.substr(first + 1, second - first - 1)).value_or(NAN);
  if (!std::isfinite(start) || !std::isfinite(end)) return std::nullopt;
  return LabelRange{.label = std::string(trimmed(line.substr(second + 1))),
                    .bounds = LabelRange::Bounds::seconds,
                    .start = start,
                    .end = end};
}

// A line that starts with a backslash gives the frequencies of the label above it.
bool is_audacity_filler(std::string_view line) { return trimmed(line).empty() || line.starts_with('\\'); }

std::vector<LabelRange> read_audacity(const fs::path& path) {
  const std::string text = read_text(path);
  std::vector<LabelRange> ranges;
  int number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::string place = fmt::format("{}:{}", path.string(), ++number);
    if (is_audacity_filler(line)) continue;
    const std::optional<LabelRange> range = audacity_label(line);
    if (!range)
      throw InputError(place, "not a start, an end and a label with tabs between them",
                       "Correct the line, or export the labels again.");
    ranges.push_back(*range);
    ranges.back().place = place;
    ranges.back().label = checked_name(range->label, place);
  }
  return ranges;
}

// Each annotation lasts until the next.
std::vector<LabelRange> read_marks(const fs::path& path) {
  Table table(path);
  const std::optional<int> time = find_column(table.header(), {"seconds_elapsed"}),
                           text = find_column(table.header(), {"text"});
  if (!time || !text)
    throw InputError(table.header_place(), "no columns seconds_elapsed and text",
                     "Export the recording again.");
  std::vector<LabelRange> ranges;
  while (table.next()) {
    const std::optional<double> start = table.width_mismatch() ? std::nullopt : table.number(*time);
    if (!start) throw InputError(table.place(), "not a time and a text", "Correct or remove the line.");
    if (!ranges.empty()) ranges.back().end = *start;
    ranges.push_back({.place = table.place(),
                      .label = checked_name(table.cell(*text), table.place()),
                      .bounds = LabelRange::Bounds::marks,
                      .start = *start,
                      .end = INFINITY});
  }
  return ranges;
}

}  // namespace

std::string file_key(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return plain_id(fs::path(name).lexically_normal().string());
}

bool holds_audacity_labels(const fs::path& path) {
  constexpr size_t kStartBytes = 4096;
  if (extension_of(path) != ".txt") return false;
  const std::string start = peek_data(path, kStartBytes);
  std::string_view rest = start;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  rest.remove_prefix(std::min(rest.find_first_not_of("\r\n"), rest.size()));
  const std::optional<LabelRange> first = audacity_label(take_line(rest));
  return first && first->start >= 0 && first->end >= first->start;
}

std::vector<LabelRange> read_label_ranges(const fs::path& path, const DataOptions& options) {
  if (extension_of(path) == ".json") return read_label_studio(path, options);
  return options.label_columns.empty() && holds_audacity_labels(path) ? read_audacity(path)
                                                                      : read_label_table(path, options);
}

std::vector<LabelRange> read_annotations(const fs::path& path) {
  return extension_of(path) == ".txt" ? read_audacity(path) : read_marks(path);
}

}  // namespace motesmith
