#include "data/series.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "data/names.h"

namespace motesmith {
namespace {

void check_aligned(const Series& series, const Series& other) {
  const std::string remedy = "Files that differ only in {sensor} must have a row each for the same moments.";
  if (series.medium == Medium::image || other.medium == Medium::image) {
    throw InputError(other.place, "images cannot be joined side by side", "Remove {sensor} from data.files.");
  }
  if (series.row_count() != other.row_count()) {
    throw InputError(
        other.place,
        fmt::format("{}, but {} has {}", counted(other.row_count(), "row"), series.place, series.row_count()),
        remedy);
  }
  if (series.clock.rate_hz == 0 || other.clock.rate_hz == 0) return;
  for (int row = 0; row < series.row_count(); ++row) {
    const double apart_s = std::abs(series.clock.elapsed_s[row] - other.clock.elapsed_s[row]);
    if (apart_s * series.clock.rate_hz > 3 && !series.rows[row].bad && !other.rows[row].bad) {
      throw InputError(
          other.place,
          fmt::format("by row {}, its time is {:.3g} s from that of {}", row + 1, apart_s, series.place),
          remedy);
    }
  }
}

std::vector<std::string> absent_from(const std::vector<std::string>& names, std::vector<std::string> wanted) {
  std::erase_if(wanted, [&](const std::string& name) {
    return std::ranges::count(names, lower_case(name), lower_case) > 0;
  });
  return wanted;
}

}  // namespace

void Series::name_columns(const Columns& columns) {
  channels = columns.channel_names;
  target_names = columns.target_names;
  has_label_column = columns.label.has_value();
  has_time_column = columns.has_time;
}

void Series::set_clock(Clock measured) {
  clock = std::move(measured);
  if (!clock.assumption.empty()) warnings.push_back(clock.assumption);
  for (const int row : clock.breaks) rows[row].follows_break |= example_rows == 0;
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
  if (!options.skip_bad_rows) throw InputError(at, cause, remedy + ", or set data.on_bad_row = \"skip\".");
  if (first_bad_row.empty()) first_bad_row = at + ": " + cause;
}

void Series::clear_bad_rows() {
  if (first_bad_row.empty()) return;
  const size_t length = std::max(1, example_rows);
  for (size_t first = 0; first < rows.size(); first += length) {
    const std::span example(&rows[first], length);
    if (std::ranges::none_of(example, &RowState::bad)) continue;
    for (RowState& row : example) row.bad = true;
    std::fill_n(samples.data() + first * channels.size(), length * channels.size(), 0.0F);
  }
}

void join_series(Series& series, const Series& other) {
  check_aligned(series, other);
  const size_t left = series.channels.size(), right = other.channels.size();
  std::vector<float> joined(series.rows.size() * (left + right));
  for (size_t row = 0; row < series.rows.size(); ++row) {
    RowState& state = series.rows[row];
    state.bad |= other.rows[row].bad;
    state.follows_break |= other.rows[row].follows_break;
    if (state.bad) continue;
    float* rest = std::copy_n(series.samples.data() + row * left, left, joined.data() + row * (left + right));
    std::copy_n(other.samples.data() + row * right, right, rest);
  }
  series.samples = std::move(joined);
  series.channels.insert(series.channels.end(), other.channels.begin(), other.channels.end());
  if (series.clock.rate_hz == 0) series.clock = other.clock;
  if (series.target_names.empty()) {
    series.target_names = other.target_names;
    series.targets = other.targets;
  }
  if (series.first_bad_row.empty()) series.first_bad_row = other.first_bad_row;
}

void order_channels(Series& series, const std::vector<std::string>& channels, const std::string& owner) {
  if (series.channels == channels) return;
  if (const auto missing = absent_from(series.channels, channels); !missing.empty()) {
    const std::string present =
        series.channels.empty() ? "" : fmt::format(" This one has: {}.", join(series.channels));
    throw InputError(series.place, fmt::format("no channel {}, which {} has", join(missing), owner),
                     "Every recording needs the same channels, under the same names." + present);
  }
  if (const auto extra = absent_from(channels, series.channels); !extra.empty()) {
    throw InputError(series.place, fmt::format("a channel {}, which {} does not have", join(extra), owner),
                     "Remove the column, or list the channels to use in data.channels. If this file is no "
                     "recording, choose the recordings with data.files.");
  }

  std::vector<size_t> sources(channels.size());
  std::ranges::transform(channels, sources.begin(), [&](const std::string& name) {
    return std::ranges::find(series.channels, lower_case(name), lower_case) - series.channels.begin();
  });
  std::vector<float> ordered(channels.size());
  for (auto row = series.samples.begin(); row != series.samples.end(); row += std::ssize(channels)) {
    std::ranges::transform(sources, ordered.begin(), [&](size_t source) { return row[source]; });
    std::ranges::copy(ordered, row);
  }
  series.channels = channels;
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
      if (!state.bad && (!is_open || state.follows_break))
        to.push_back({.recording = recording, .first_row = row, .start_s = start_s(row)});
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
  series.samples.shrink_to_fit();
  data.recordings.push_back(
      {.name = name,
       .samples = std::move(series.samples),
       .targets = std::move(series.targets),
       .skipped_rows = static_cast<int>(std::ranges::count(series.rows, true, &RowState::bad)),
       .rate_hz = series.clock.rate_hz});
  return span_of_segment;
}

void warn_of_bad_rows(Dataset& data, const std::string& first_bad_row) {
  int64_t count = 0;
  for (const Recording& recording : data.recordings) count += recording.skipped_rows;
  if (count == 0) return;
  const std::string skipped =
      data.example_rows > 1 ? counted(count / data.example_rows, "bad example") : counted(count, "bad row");
  data.warnings.push_back(fmt::format("skipped {}, starting with {}", skipped, first_bad_row));
}

}  // namespace motesmith
