#include <fmt/core.h>

#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/sensor_files.h"
#include "data/formats/json_file.h"
#include "data/formats/matrix_series.h"
#include "data/signal/joining.h"
#include "data/signal/missing.h"
#include "data/text/names.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

constexpr const char* kJsonForms =
    "A recording is Edge Impulse's, with interval_ms, sensors and values in a payload, or a list with an "
    "object for each row. If this file is not a recording, choose the recordings with data.files.";
constexpr size_t kMostKeys = 4096;

// Reads Edge Impulse's data acquisition format.
Series series_in_payload(const Document& payload, const ReadRequest& request) {
  const std::string place = request.file.path.string();
  const Document &sensors = member(payload, "sensors"), &values = member(payload, "values");
  const double interval_ms = number_in(member(payload, "interval_ms"));
  if (!sensors.is_array() || sensors.empty() || !values.is_array() || values.empty())
    throw InputError(place, "the payload lacks its sensors or its values", kJsonForms);
  // A single row, which is one example, has an interval of 0.
  if (!(interval_ms >= 1e-6 && interval_ms < 1e12) && values.size() > 1)
    throw InputError(place, "payload.interval_ms is not a number above 0", "Give the time between two rows.");
  std::vector<std::string> names;
  for (const Document& sensor : sensors) {
    names.push_back(text_in(member(sensor, "name")));
    if (names.back().empty())
      throw InputError(place, fmt::format("sensor {} has no name", names.size()), "Give it one.");
  }
  const size_t width = names.size();
  for (size_t row = 0; row < values.size(); ++row) {
    const size_t count = values[row].is_array() ? values[row].size() : 1;
    if (count == width) continue;
    throw InputError(fmt::format("{}[{}]", place, row),
                     fmt::format("{}, but the payload has {}", counted(static_cast<int64_t>(count), "value"),
                                 counted(std::ssize(names), "sensor")),
                     "Give each row of payload.values a value for each sensor.");
  }
  const bool is_audio = text_in(member(sensors[0], "units")) == "wav";
  const auto value_at = [&](size_t index) {
    const Document& row = values[index / width];
    const double value = number_in(row.is_array() ? row[index % width] : row);
    return is_audio ? std::clamp(value, -32768.0, 32767.0) / 32768 : value;
  };
  Series series = series_from_matrix({static_cast<int>(values.size()), names, value_at}, request);
  for (size_t sensor = 0; sensor < width; ++sensor) {
    if (const std::optional<int> channel = find_name(series.channels, names[sensor]))
      series.units[*channel] = known_unit(text_in(member(sensors[sensor], "units")));
  }
  if (is_audio) series.medium = Medium::audio;
  if (series.clock.rate_hz == 0 && values.size() > 1)
    series.set_even_clock(is_audio ? std::max(1.0, std::round(1000 / interval_ms)) : 1000 / interval_ms);
  return series;
}

// Returns the keys that have a usable value in some row, in order of first appearance. The other keys go to
// `remarks`.
std::vector<std::string> keys_of(const std::vector<const Document*>& rows, const ReadRequest& request,
                                 std::vector<std::string>& remarks) {
  std::vector<std::string> keys;
  std::vector<char> has_number;
  for (const Document* row : rows) {
    for (const auto& [key, value] : row->get_ref<const Document::object_t&>()) {
      const auto index = static_cast<size_t>(find_name(keys, key).value_or(std::ssize(keys)));
      if (index == kMostKeys)
        throw InputError(request.file.path.string(), "its rows have over 4,096 different keys", kJsonForms);
      if (index == keys.size()) keys.push_back(key);
      has_number.resize(keys.size());
      if (!std::isnan(number_in(value))) has_number[index] = 1;
    }
  }
  std::vector<std::string> kept;
  for (size_t index = 0; index < keys.size(); ++index) {
    if (lower_case(keys[index]) == "sensor") continue;
    (has_number[index] || !is_channel(keys[index]) ? kept : remarks).push_back(keys[index]);
  }
  return kept;
}

Series series_in_rows(const std::vector<const Document*>& rows, const ReadRequest& request) {
  std::vector<std::string> remarks;
  const std::vector<std::string> keys = keys_of(rows, request, remarks);
  if (keys.empty()) throw InputError(request.file.path.string(), "its rows hold no numbers", kJsonForms);
  const auto cell = [&](size_t index) -> const Document& {
    return member(*rows[index / keys.size()], keys[index % keys.size()]);
  };
  TimestampReader dates(request.options.date_order);
  const std::optional<int> time = find_time_column(keys);
  const bool has_dates = time && dates.read(text_in(cell(*time)));
  const auto value_at = [&](size_t index) {
    if (!has_dates || index % keys.size() != static_cast<size_t>(*time)) return number_in(cell(index));
    return static_cast<double>(dates.read(text_in(cell(index))).value_or(NAN));
  };
  Series series = series_from_matrix({.rows = static_cast<int>(rows.size()),
                                      .names = keys,
                                      .at = value_at,
                                      .word_at = [&](size_t index) { return text_in(cell(index)); },
                                      .times_are_seconds = has_dates},
                                     request);
  dates.check_guess(series.place);
  for (const std::string& key : remarks) series.skipped_columns.push_back({key, "holds no numbers"});
  if (!remarks.empty() && request.options.channels.empty())
    series.warnings.push_back("keys that hold no numbers were not used: " + first_few(remarks));
  return series;
}

// Sensor Logger's export has the rows of all its sensors in one list, each with its sensor's name.
Series series_in_list(const Document& list, const ReadRequest& request) {
  const std::string place = request.file.path.string();
  std::map<std::string, std::vector<const Document*>> by_sensor;
  for (size_t row = 0; row < list.size(); ++row) {
    if (!list[row].is_object())
      throw InputError(fmt::format("{}[{}]", place, row), "the row is not an object", kJsonForms);
    by_sensor[text_in(member(list[row], "sensor"))].push_back(&list[row]);
  }
  if (by_sensor.size() == 1) return series_in_rows(by_sensor.begin()->second, request);
  std::vector<std::string> present, warnings;
  present.reserve(by_sensor.size());
  for (const auto& [sensor, rows] : by_sensor) present.push_back(sensor);
  std::vector<Series> sensors;
  const auto chosen = choose_sensors(present, request.wanted_channels(), place, warnings);
  for (const auto& [sensor, prefix] : chosen) {
    const SourceFile file{request.file.path, prefix};
    sensors.push_back(
        series_in_rows(by_sensor.at(sensor), {file, request.options, request.plan, request.expected}));
    fill_missing_values(sensors.back(), request.options);
  }
  Series series = join_sensors(std::move(sensors), request.options);
  std::ranges::copy(warnings, std::back_inserter(series.warnings));
  for (const std::string& sensor : present) {
    if (!chosen.contains(sensor)) series.skipped_columns.push_back({sensor, kUnchosenSensor});
  }
  return series;
}

}  // namespace

Series read_json_series(const ReadRequest& request) {
  const Document document = read_document(request.file.path);
  if (document.is_array() && !document.empty()) return series_in_list(document, request);
  if (!member(document, "payload").is_object())
    throw InputError(request.file.path.string(), "it holds no recording", kJsonForms);
  return series_in_payload(member(document, "payload"), request);
}

}  // namespace motesmith
