#include "data/signal/joining.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "data/signal/resample.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// Clocks that never overlap belong to two devices, so only the times since their starts are compared.
bool are_aligned(const Series& series, const Series& other) {
  if (series.row_count() != other.row_count()) return false;
  const SampleClock &own = series.clock, &others = other.clock;
  if (own.rate_hz == 0 || others.rate_hz == 0) return true;
  const double apart_s = others.origin_s - own.origin_s;
  const double shift_s = std::abs(apart_s) < own.elapsed_s.back() ? apart_s : 0;
  for (int row = 0; row < series.row_count(); ++row) {
    const double steps = std::abs(others.elapsed_s[row] + shift_s - own.elapsed_s[row]) * own.rate_hz;
    if (steps > 3 && !series.rows[row].bad && !other.rows[row].bad) return false;
  }
  return true;
}

void align(std::vector<Series>& sensors, bool holds) {
  const auto stray =
      std::ranges::find_if(sensors, [&](const Series& other) { return !are_aligned(sensors[0], other); });
  if (stray == sensors.end()) return;
  const auto has_clock = [](const Series& sensor) {
    return sensor.clock.rate_hz > 0 && sensor.medium == Medium::signal && sensor.example_rows == 0;
  };
  if (!std::ranges::all_of(sensors, has_clock)) {
    throw InputError(stray->place,
                     fmt::format("{}, but {} has {}", counted(stray->row_count(), "row"), sensors[0].place,
                                 sensors[0].row_count()),
                     "The sensors' files need a row each for the same moments, or a time column in each.");
  }
  align_by_time(sensors, holds);
  sensors[0].warnings.push_back(
      fmt::format("the sensors have times of their own, so they were {} the rows of the fastest",
                  holds ? "held at their last readings for" : "interpolated to"));
}

// Labels and groups may be in any of the files. The first file that has them is used.
void add_annotations(Series& series, const Series& other) {
  auto others = other.spans.begin();
  for (const Span& own : std::exchange(series.spans, {})) {
    for (int row = own.first_row, end = 0; row < own.end_row; row = end) {
      while (others->end_row <= row) ++others;
      end = std::min(own.end_row, others->end_row);
      series.annotate(row, end, series.has_label_column ? own.label : others->label,
                      own.group.empty() ? others->group : own.group);
    }
  }
  series.has_label_column |= other.has_label_column;
}

void add_sensor(Series& series, const Series& other) {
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
  std::ranges::copy(other.channels, std::back_inserter(series.channels));
  std::ranges::copy(other.units, std::back_inserter(series.units));
  std::ranges::copy(other.warnings, std::back_inserter(series.warnings));
  std::ranges::copy(other.skipped_columns, std::back_inserter(series.skipped_columns));
  if (series.clock.rate_hz == 0) series.clock = other.clock;
  if (series.target_names.empty()) {
    series.target_names = other.target_names;
    series.targets = other.targets;
  }
  if (series.first_bad_row.empty()) series.first_bad_row = other.first_bad_row;
  series.filled_values += other.filled_values;
  series.time_columns.insert(other.time_columns.begin(), other.time_columns.end());
  if (series.group_column.empty()) series.group_column = other.group_column;
  add_annotations(series, other);
}

}  // namespace

Series join_sensors(std::vector<Series> sensors, const DataOptions& options) {
  size_t channels = 0;
  for (const Series& sensor : sensors) {
    if (sensor.medium == Medium::image && sensors.size() > 1)
      throw InputError(sensor.place, "images cannot be joined side by side",
                       "Remove {sensor} from data.files.");
    if ((channels += sensor.channels.size()) > kMostChannels)
      throw InputError(sensor.place, fmt::format("the sensors have more than {} channels", kMostChannels),
                       "Choose some with data.channels.");
  }
  if (sensors.size() > 1) align(sensors, options.targets_are_inputs);
  for (size_t index = 1; index < sensors.size(); ++index) add_sensor(sensors[0], sensors[index]);
  return std::move(sensors[0]);
}

void order_channels(Series& series, const std::vector<std::string>& channels, const std::string& owner) {
  if (series.channels == channels) return;
  std::vector<int> sources;
  std::vector<std::string> missing, extra;
  for (const std::string& name : channels) {
    const std::optional<int> source = find_name(series.channels, name);
    if (!source || std::ranges::count(sources, *source) > 0) missing.push_back(name);
    sources.push_back(source.value_or(-1));
  }
  if (!missing.empty()) {
    const std::string present =
        series.channels.empty() ? "" : fmt::format(" This one has: {}.", join(series.channels));
    const std::string choice =
        series.medium == Medium::audio
            ? " data.channels = [\"audio\"] mixes each clip down to one."
            : " List the shared ones in data.channels, or choose the recordings with data.files.";
    const bool is_among_files = owner != "the model" && owner != "data.channels";
    throw InputError(series.place, fmt::format("no channel {}, which {} has", join(missing), owner),
                     "Every recording needs the same channels, under the same names." + present +
                         (is_among_files ? choice : ""));
  }
  for (int source = 0; source < std::ssize(series.channels); ++source) {
    if (std::ranges::count(sources, source) == 0) extra.push_back(series.channels[source]);
  }
  if (!extra.empty()) {
    throw InputError(
        series.place, fmt::format("a channel {}, which {} does not have", join(extra), owner),
        "Remove the column, or list the channels to use in data.channels. If this file holds labels, name it "
        "in data.label_file. If it is no recording, choose the recordings with data.files.");
  }

  std::vector<float> ordered(channels.size());
  for (auto row = series.samples.begin(); row != series.samples.end(); row += std::ssize(channels)) {
    std::ranges::transform(sources, ordered.begin(), [&](int source) { return row[source]; });
    std::ranges::copy(ordered, row);
  }
  const std::vector<std::string> units = series.units;
  for (size_t index = 0; index < units.size(); ++index) series.units[index] = units[sources[index]];
  series.channels = channels;
}

}  // namespace motesmith
