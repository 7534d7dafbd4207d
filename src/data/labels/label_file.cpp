#include "data/labels/label_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "data/detect/columns.h"
#include "data/formats/table.h"
#include "data/io/archive.h"
#include "data/text/names.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

// Returns the first row at or after a time. The margin allows for times that were rounded for printing.
int row_at(double elapsed_s, const Series& series, double rate_hz) {
  const double early_s = elapsed_s - 0.01 / rate_hz;
  const std::vector<double>& times = series.clock.elapsed_s;
  if (!times.empty()) return static_cast<int>(std::ranges::lower_bound(times, early_s) - times.begin());
  return static_cast<int>(std::clamp<double>(std::ceil(early_s * rate_hz), 0, series.row_count()));
}

// Returns the names by which a label file may refer to a recording.
std::set<std::string> aliases(const Source& source) {
  std::set<std::string> names{""};
  for (const SourceFile& file : source.files) {
    names.insert({composed(file.path.filename().string()), plain_id(composed(file.path.stem().string()))});
  }
  for (const fs::path& shared : {fs::path(source.shared_name), without_archive_endings(source.shared_name)})
    names.insert({shared.string(), shared.filename().string(), plain_id(shared.stem().string())});
  names.insert({source.name, fs::path(source.name).replace_extension().string()});
  return names;
}

std::string file_key(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return plain_id(fs::path(name).lexically_normal().string());
}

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
    found.start = find_column(names, {"start", "start_time", "begin", "from"});
    found.end = find_column(names, {"end", "end_time", "stop", "to"});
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

}  // namespace

LabelFile::LabelFile(const fs::path& path, const DataOptions& options)
    : options_(options), path_(path.string()) {
  Table table(path);
  const std::vector<std::string> names = table.column_names(options.label_columns, "data.label_columns");
  const LabelColumns columns = find_label_columns(table, names);
  if (columns.start) bounds_ = columns.counts_rows ? Bounds::rows : Bounds::seconds;

  const auto text = [&](const std::optional<int>& column) {
    return column ? checked_name(table.cell(*column), table.place()) : "";
  };
  TimestampReader dates(options.date_order);
  const auto bound = [&](const std::optional<int>& column) {
    return column ? read_bound(table, *column, names[*column], columns.counts_rows, dates) : 0;
  };
  while (table.next()) {
    if (table.repeats_header()) continue;
    if (const auto cause = table.width_mismatch()) {
      throw InputError(table.place(), *cause, "Correct or remove the line.");
    }
    const Range range{.place = table.place(),
                      .file = file_key(text(columns.file)),
                      .id = plain_id(text(columns.id)),
                      .group = plain_id(text(columns.group)),
                      .label = text(columns.label),
                      .start = bound(columns.start),
                      .end = bound(columns.end)};
    if (range.end < range.start) {
      throw InputError(range.place, "the range ends before it starts", "Correct the line.");
    }
    by_file_[range.file][range.id].push_back(ranges_.size());
    ranges_.push_back(range);
  }
}

std::vector<LabelFile::Range*> LabelFile::ranges_of(const Source& source) {
  const auto agree = [](const std::string& a, const std::string& b) {
    return a.empty() || b.empty() || a == b;
  };
  std::vector<Range*> found;
  std::vector<size_t> candidates;
  for (const std::string& alias : aliases(source)) {
    if (!by_file_.contains(alias)) continue;
    for (const auto& [id, ranges] : by_file_.at(alias)) {
      if (agree(id, source.id)) candidates.insert(candidates.end(), ranges.begin(), ranges.end());
    }
  }
  for (const size_t index : candidates) {
    Range& range = ranges_[index];
    if (!agree(range.group, source.group)) continue;
    if (!range.recording.empty()) {
      throw InputError(
          range.place, fmt::format("the line could refer to {} or {}", range.recording, source.name),
          "Give the whole path in a column named file, or match a column named id to {id} in data.files.");
    }
    range.recording = source.name;
    found.push_back(&range);
  }
  std::ranges::stable_sort(found, {}, &Range::start);
  return found;
}

double LabelFile::origin_s(const Range& range, const Series& series) const {
  const SampleClock& clock = series.clock;
  if (options_.label_times == LabelTimes::clock) {
    if (clock.rate_hz > 0 && !clock.restarts) return clock.origin_s;
    throw InputError(series.place,
                     "the labels use clock times, but the time column is missing or runs backwards",
                     "Count the labels' times from the first row, and set data.label_times = \"elapsed\".");
  }
  const bool fits_the_clock = clock.rate_hz > 0 && range.end > clock.origin_s &&
                              range.start < clock.origin_s + clock.elapsed_s.back();
  if (options_.label_times == LabelTimes::elapsed || !fits_the_clock) return 0;
  // If the clock starts later than the recording lasts, as Unix time does, the range can only be on that
  // clock.
  if (clock.origin_s > clock.elapsed_s.back() && range.start > clock.elapsed_s.back() && !clock.restarts) {
    return clock.origin_s;
  }
  if (std::abs(clock.origin_s) > std::max(0.1, 2 / clock.rate_hz)) {
    throw InputError(
        range.place,
        fmt::format(
            "the time column of {} starts at {:.3f} s, so this range could count from there or from 0",
            series.place, clock.origin_s),
        R"(Set data.label_times to "clock" for the column's own times, or "elapsed" for times from the first row.)");
  }
  return 0;
}

Span LabelFile::locate(const Range& range, const Series& series) const {
  if (bounds_ == Bounds::whole) return {0, series.row_count()};
  if (bounds_ == Bounds::rows) {
    const int rows = series.file_rows.empty() ? series.row_count() : series.rows_in_file;
    if (range.end <= rows) {
      return {series.row_from_file(static_cast<int>(range.start) - 1),
              series.row_from_file(static_cast<int>(range.end))};
    }
    throw InputError(range.place,
                     fmt::format("the range ends at row {}, but {} has {}", range.end, series.place, rows),
                     "Correct the line, or restore the recording.");
  }
  const double rate_hz = series.clock.rate_hz > 0 ? series.clock.rate_hz : options_.rate_hz;
  if (rate_hz == 0) {
    throw InputError(range.place, fmt::format("the range is in seconds, but {} has no times", series.place),
                     "Set data.rate_hz, or name the columns first_row and last_row if they count rows.");
  }
  const double origin = origin_s(range, series);
  Span span{row_at(range.start - origin, series, rate_hz), row_at(range.end - origin, series, rate_hz)};
  if (span.first_row == series.row_count() || range.end < origin) {
    throw InputError(range.place,
                     fmt::format("{} s to {} s lies outside {}", range.start, range.end, series.place),
                     "Times are in seconds unless the header has a unit, as in start_ms. For rows, name the "
                     "columns first_row and last_row.");
  }
  return span;
}

std::vector<Span> LabelFile::spans(const Source& source, const Series& series) {
  std::vector<Span> spans;
  const Range* previous = nullptr;
  int labelled_to = 0;
  for (const Range* range : ranges_of(source)) {
    const Span rows = locate(*range, series);
    if (rows.first_row == rows.end_row) continue;
    if (previous && rows.first_row < labelled_to) {
      throw InputError(range->place, "the range overlaps that at " + previous->place,
                       "A row has one label. Correct one of the lines.");
    }
    previous = range;
    labelled_to = rows.end_row;
    for (const Span& own : series.spans) {
      const int first = std::max(rows.first_row, own.first_row), end = std::min(rows.end_row, own.end_row);
      if (first < end) {
        spans.push_back({first, end, range->label, own.group.empty() ? range->group : own.group});
      }
    }
  }
  if (spans.empty()) unlabelled_.push_back(source.name);
  return spans;
}

std::vector<std::string> LabelFile::warnings() const {
  std::vector<std::string> unmatched, warnings;
  for (const Range& range : ranges_) {
    if (range.recording.empty()) unmatched.push_back(range.place);
  }
  if (unmatched.size() == ranges_.size()) {
    throw InputError(
        path_, "no line matches any of the recordings",
        fmt::format("Name each as in {}, or match the columns id and group to those fields of data.files.",
                    in_quotes(unlabelled_[0])));
  }
  if (!unmatched.empty()) warnings.push_back("labels that match no recording: " + first_few(unmatched));
  if (!unlabelled_.empty()) {
    warnings.push_back(
        fmt::format("not used, since {} has no label for them: {}", path_, first_few(unlabelled_)));
  }
  return warnings;
}

}  // namespace motesmith
