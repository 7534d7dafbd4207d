#include "data/labels/label_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "data/io/archive.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// Returns the first row at or after a time. The margin allows for times that were rounded for printing.
int row_at(double elapsed_s, const Series& series, double rate_hz) {
  const double early_s = elapsed_s - 0.01 / rate_hz;
  const std::vector<double>& times = series.clock.elapsed_s;
  if (!times.empty()) return static_cast<int>(std::ranges::lower_bound(times, early_s) - times.begin());
  return static_cast<int>(std::clamp<double>(std::ceil(early_s * rate_hz), 0, series.row_count()));
}

// Returns the names by which a label file may refer to a recording. The one with a slash in front is its
// alone.
std::set<std::string> aliases(const Source& source) {
  std::set<std::string> names{"", "/" + source.name};
  for (const SourceFile& file : source.files) {
    names.insert({composed(file.path.filename().string()), plain_id(composed(file.path.stem().string()))});
  }
  for (const fs::path& shared : {fs::path(source.shared_name), without_archive_endings(source.shared_name)})
    names.insert({shared.string(), shared.filename().string(), plain_id(shared.stem().string())});
  names.insert({source.name, fs::path(source.name).replace_extension().string()});
  return names;
}

}  // namespace

LabelFile::LabelFile(const Sources& sources, const DataOptions& options)
    : options_(options), path_(sources.label_file.string()) {
  if (!path_.empty()) {
    // A label track names no recording, but is usually named after its own.
    const std::string own = plain_id(composed(sources.label_file.stem().string()));
    const bool has_namesake = sources.recordings.size() > 1 && holds_audacity_labels(sources.label_file);
    for (LabelRange& range : read_label_ranges(sources.label_file, options)) {
      if (has_namesake && range.file.empty() && options.label_columns.empty()) range.file = own;
      add(range);
    }
    return;
  }
  path_ = options.path.string();
  for (const Source& source : sources.recordings) {
    for (LabelRange& range :
         source.annotations.empty() ? std::vector<LabelRange>() : read_annotations(source.annotations)) {
      range.file = "/" + source.name;
      add(range);
    }
  }
}

void LabelFile::add(const LabelRange& range) {
  if (range.end < range.start)
    throw InputError(range.place, "the range ends before it starts", "Correct the line.");
  by_file_[range.file][range.id].push_back(ranges_.size());
  ranges_.push_back({range});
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
  return found;
}

double LabelFile::origin_s(const Range& range, const Series& series) const {
  const SampleClock& clock = series.clock;
  if (options_.label_times == LabelTimes::clock || range.bounds != LabelRange::Bounds::seconds) {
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
  using enum LabelRange::Bounds;
  if (range.bounds == whole) return {0, series.row_count()};
  const bool has_times = !series.time_columns.empty();
  if (range.bounds == rows || (range.bounds == column_values && !has_times)) {
    const int count = series.file_rows.empty() ? series.row_count() : series.rows_in_file;
    const double first = std::max(range.start - (range.bounds == rows), 0.0),
                 end = std::max(range.end + (range.bounds != rows), 0.0);
    if (end > count) {
      throw InputError(range.place,
                       fmt::format("the range ends at row {}, but {} has {}", end, series.place, count),
                       "Correct the line, or restore the recording.");
    }
    return {series.row_from_file(static_cast<int>(series.is_reversed ? count - end : first)),
            series.row_from_file(static_cast<int>(series.is_reversed ? count - first : end))};
  }
  const double rate_hz = series.clock.rate_hz > 0 ? series.clock.rate_hz : options_.rate_hz;
  if (rate_hz == 0) {
    throw InputError(range.place, fmt::format("the range is in seconds, but {} has no times", series.place),
                     "Set data.rate_hz, or name the columns first_row and last_row if they count rows.");
  }
  const double origin = origin_s(range, series);
  const double column_unit_s = range.bounds == column_values ? series.time_columns.begin()->unit_s : 0;
  const double unit_s = column_unit_s > 0 ? column_unit_s : 1;
  const double start_s = range.start * unit_s - origin,
               end_s = range.end * unit_s - origin + (range.bounds == column_values ? 0.02 / rate_hz : 0);
  Span span{row_at(start_s, series, rate_hz), row_at(end_s, series, rate_hz)};
  if ((span.first_row == series.row_count() || end_s < 0) && range.bounds != marks) {
    throw InputError(range.place,
                     fmt::format("{} s to {} s lies outside {}", range.start, range.end, series.place),
                     "Times are in seconds unless the header has a unit, as in start_ms. For rows, name the "
                     "columns first_row and last_row.");
  }
  return span;
}

std::vector<Span> LabelFile::spans(const Source& source, const Series& series) {
  std::vector<std::pair<Span, const Range*>> located;
  for (const Range* range : ranges_of(source)) located.emplace_back(locate(*range, series), range);
  std::ranges::stable_sort(located, {}, [](const auto& entry) { return entry.first.first_row; });
  std::vector<Span> spans;
  const Range* previous = nullptr;
  int labelled_to = 0;
  for (auto& [rows, range] : located) {
    // Regions that touch both include the row where they meet.
    if (range->bounds == LabelRange::Bounds::column_values && rows.first_row + 1 == labelled_to)
      ++rows.first_row;
    if (rows.first_row >= rows.end_row) continue;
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
    const std::string fate =
        options_.background.empty() ? "not used" : "all " + in_quotes(options_.background);
    warnings.push_back(
        fmt::format("{}, since {} has no label for them: {}", fate, path_, first_few(unlabelled_)));
  }
  return warnings;
}

}  // namespace motesmith
