#include "data/signal/series.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "data/signal/resample.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// A file that falls back only where a logger restarted runs forwards.
bool runs_backwards(const std::vector<double>& times) {
  size_t falls = 0, rises = 0;
  for (size_t row = 1; row < times.size(); ++row) {
    falls += times[row] < times[row - 1];
    rises += times[row] > times[row - 1];
  }
  return falls > 1 && falls > 9 * rises;
}

void reverse_rows(std::vector<float>& values, size_t rows) {
  const auto width = static_cast<ptrdiff_t>(values.size() / rows);
  std::ranges::reverse(values);
  for (auto row = values.begin(); row != values.end(); row += width) std::reverse(row, row + width);
}

void reverse_rows(Series& series) {
  reverse_rows(series.samples, series.rows.size());
  reverse_rows(series.targets, series.rows.size());
  std::ranges::reverse(series.rows);
  // A break belongs to the row after it.
  for (int row = series.row_count() - 1; row >= 0; --row)
    series.rows[row].follows_break = row > 0 && series.rows[row - 1].follows_break;
  std::ranges::reverse(series.spans);
  for (Span& span : series.spans)
    span.end_row = series.row_count() - std::exchange(span.first_row, series.row_count() - span.end_row);
  series.is_reversed = true;
}

}  // namespace

void Series::name_columns(const Columns& columns) {
  channels = columns.channel_names;
  units = columns.units;
  target_names = columns.target_names;
  has_label_column = columns.label.has_value();
  label_column = columns.label_column;
  group_column = columns.group_column;
  has_time_column = columns.has_time;
  std::ranges::copy(columns.skipped, std::back_inserter(skipped_columns));
}

void Series::set_times(TimeColumn column, const DataOptions& options, double expected_hz,
                       const std::string& at) {
  if (example_rows == 0 && runs_backwards(column.times)) {
    std::ranges::reverse(column.times);
    reverse_rows(*this);
    warnings.emplace_back("a file with its newest row first was read from the end");
  }
  clock = read_clock(column, options, expected_hz, at);
  if (clock.rate_hz > 0) time_columns.insert(clock.column);
  if (!clock.assumption.empty()) warnings.push_back(clock.assumption);
  for (const int row : clock.breaks) rows[row].follows_break |= example_rows == 0;
}

void Series::set_even_clock(double rate_hz) {
  clock = {.elapsed_s = std::vector<double>(rows.size()), .rate_hz = rate_hz};
  for (int row = 0; row < row_count(); ++row) clock.elapsed_s[row] = row / rate_hz;
}

void Series::annotate(int first_row, int end_row, const std::string& label, const std::string& group) {
  if (spans.empty() || spans.back().label != label || spans.back().group != group) {
    spans.push_back({first_row, end_row, label, group});
  }
  spans.back().end_row = end_row;
}

std::string Series::row_place(int row) const {
  return fmt::format("{}[{}]", place, row / std::max(1, example_rows));
}

void Series::reject_row(const DataOptions& options, const std::string& at, const std::string& cause,
                        const std::string& remedy) {
  if (!options.skip_bad_rows)
    throw InputError(at, cause, remedy + ", or set data.on_bad_row = \"skip\" or \"interpolate\".");
  if (first_bad_row.empty()) first_bad_row = at + ": " + cause;
}

int Series::row_from_file(int file_row) const {
  if (file_rows.empty()) return std::min(file_row, row_count());
  return static_cast<int>(std::ranges::lower_bound(file_rows, file_row) - file_rows.begin());
}

Series Series::without_rows() const {
  return {.place = place,
          .medium = medium,
          .channels = channels,
          .units = units,
          .target_names = target_names,
          .has_label_column = has_label_column,
          .label_column = label_column,
          .group_column = group_column,
          .has_time_column = has_time_column,
          .time_columns = time_columns,
          .skipped_columns = skipped_columns,
          .first_bad_row = first_bad_row,
          .filled_values = filled_values,
          .warnings = warnings,
          .is_reversed = is_reversed};
}

std::vector<int> add_recording(Dataset& data, const std::string& name, Series& series,
                               const std::vector<Span>& spans) {
  const auto start_s = [&](int row) {
    if (series.clock.rate_hz > 0) return series.clock.elapsed_s[row];
    return data.rate_hz > 0 ? row / data.rate_hz : 0;
  };
  const int recording = static_cast<int>(data.recordings.size());
  const auto add_unbroken = [&](const Span& span, std::vector<Segment>& to) {
    bool is_open = false;
    for (int row = span.first_row; row < span.end_row; ++row) {
      const RowState state = series.rows[row];
      if (!state.bad && (!is_open || state.follows_break || state.is_test != to.back().test))
        to.push_back(
            {.recording = recording, .first_row = row, .test = state.is_test, .start_s = start_s(row)});
      is_open = !state.bad;
      if (is_open) ++to.back().rows;
    }
  };
  const size_t earlier = data.segments.size();
  std::vector<int> span_of_segment;
  for (int index = 0; index < std::ssize(spans); ++index) {
    add_unbroken(spans[index], data.segments);
    span_of_segment.resize(data.segments.size() - earlier, index);
  }
  if (series.example_rows == 0) add_unbroken({0, series.row_count()}, data.streams);
  const std::string uneven = unevenness(series);
  if (series.samples.capacity() > series.samples.size() * 5 / 4) series.samples.shrink_to_fit();
  data.recordings.push_back(
      {.name = name,
       .samples = std::move(series.samples),
       .targets = std::move(series.targets),
       .skipped_rows = static_cast<int>(std::ranges::count(series.rows, true, &RowState::bad)),
       .rate_hz = series.clock.rate_hz,
       .units = series.units,
       .filled_values = series.filled_values,
       .unevenness = uneven,
       .row_order = std::move(series.row_order),
       .first_s = series.clock.origin_s,
       .last_s =
           series.clock.origin_s + (series.clock.elapsed_s.empty() ? 0 : series.clock.elapsed_s.back())});
  return span_of_segment;
}

void warn_of_bad_rows(Dataset& data, const std::string& first_bad_row) {
  int64_t count = 0, filled = 0;
  for (const Recording& recording : data.recordings) {
    count += recording.skipped_rows;
    filled += recording.filled_values;
  }
  if (filled > 0)
    data.warnings.push_back(fmt::format("interpolated {}; the first fault is {}",
                                        counted(filled, "missing value"), first_bad_row));
  if (count == 0) return;
  const std::string skipped =
      data.example_rows > 1 ? counted(count / data.example_rows, "bad example") : counted(count, "bad row");
  data.warnings.push_back(fmt::format("skipped {}, starting with {}", skipped, first_bad_row));
}

}  // namespace motesmith
