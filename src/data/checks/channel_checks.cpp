#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "data/checks/data_checks.h"

namespace motesmith {
namespace {

// Keeps the three most extreme values in one direction, and counts how often each occurs.
struct Extremes {
  std::array<float, 3> values{-INFINITY, -INFINITY, -INFINITY};
  std::array<int64_t, 3> counts{};

  void see(float value) {
    if (value < values[2]) return;
    const size_t rank = value >= values[0] ? 0 : value >= values[1] ? 1 : 2;
    if (value != values[rank]) {
      std::shift_right(values.begin() + rank, values.end(), 1);
      std::shift_right(counts.begin() + rank, counts.end(), 1);
      values[rank] = value;
      counts[rank] = 0;
    }
    ++counts[rank];
  }

  // Values pile up where a sensor clips. A pile at 0 does not count, since it can be natural, as for light in
  // the dark.
  bool is_limit(int64_t rows) const {
    return values[0] != 0 && counts[0] >= std::max<int64_t>(8, rows / 1000) &&
           counts[0] > 3 * (counts[1] + counts[2]);
  }
};

struct ChannelSurvey {
  Extremes high, low;
  int64_t rows = 0, steps = 0, rises = 0, falls = 0;

  bool is_constant() const { return high.counts[1] == 0; }
  // A binary channel has no values between its extremes.
  bool is_continuous() const { return high.values[2] > -low.values[2]; }
};

std::vector<ChannelSurvey> survey_channels(const Dataset& data) {
  std::vector<ChannelSurvey> surveys(data.channels.size());
  const auto width = std::ssize(surveys);
  for (const Segment& segment : data.segments) {
    // In a table, a counter rises from one example to the next, so steps between segments count too.
    const int first_step = data.medium == Medium::table && segment.first_row > 0 ? 0 : 1;
    const float* value = data.row(segment, 0);
    for (int row = 0; row < segment.rows; ++row) {
      for (ChannelSurvey& survey : surveys) {
        ++survey.rows;
        survey.high.see(*value);
        survey.low.see(-*value);
        if (row >= first_step) {
          ++survey.steps;
          survey.rises += *value > value[-width];
          survey.falls += *value < value[-width];
        }
        ++value;
      }
    }
  }
  return surveys;
}

// Returns true if each value occurs with only one label, and too often for that to be chance.
bool determines_label(const Dataset& data, size_t channel, const ChannelSurvey& survey) {
  constexpr int64_t kFewestRowsEach = 8;
  const bool is_held = data.medium == Medium::table || (survey.rises + survey.falls) * 50 <= survey.steps;
  if (data.labels.size() < 2 || !is_held) return false;
  std::unordered_map<float, int> label_of;
  for (const Segment& segment : data.segments) {
    for (int row = 0; row < segment.rows; ++row) {
      if (label_of.try_emplace(data.row(segment, row)[channel], segment.label).first->second !=
              segment.label ||
          std::ssize(label_of) * kFewestRowsEach > survey.rows)
        return false;
    }
  }
  return true;
}

// Returns true if the channel is a copy of the target, perhaps in another unit.
bool mirrors_target(const Dataset& data, size_t channel, size_t target) {
  double count = 0, mean_x = 0, mean_y = 0, xx = 0, yy = 0, xy = 0;
  for (const Segment& segment : data.segments) {
    const std::vector<float>& targets = data.recordings[segment.recording].targets;
    for (int row = 0; row < segment.rows; ++row) {
      const double x = data.row(segment, row)[channel],
                   y = targets[(segment.first_row + row) * data.targets.size() + target];
      const double dx = x - mean_x, dy = y - mean_y;
      mean_x += dx / ++count;
      mean_y += dy / count;
      xx += dx * (x - mean_x);
      yy += dy * (y - mean_y);
      xy += dx * (y - mean_y);
    }
  }
  return count > 2 && xy * xy > (1 - 1e-6) * xx * yy && xy != 0;
}

}  // namespace

void check_channels(const Dataset& data, Inspection& result) {
  if (data.medium == Medium::image) return;
  const std::vector<ChannelSurvey> surveys = survey_channels(data);
  std::vector<std::string> constant, rising, clipped, telling;
  for (size_t channel = 0; channel < surveys.size(); ++channel) {
    const ChannelSurvey& survey = surveys[channel];
    const std::string& name = data.channels[channel];
    if (survey.is_constant()) {
      constant.push_back(name);
      continue;
    }
    const bool is_forecast = std::ranges::count(data.targets, name) > 0;
    if (!is_forecast && survey.rises > survey.steps / 2 && survey.falls * 100 < survey.rises)
      rising.push_back(name);
    const bool is_high = survey.high.is_limit(survey.rows), is_low = survey.low.is_limit(survey.rows);
    if (data.medium != Medium::table && survey.is_continuous() && (is_high || is_low)) {
      const int64_t count = (is_high ? survey.high.counts[0] : 0) + (is_low ? survey.low.counts[0] : 0);
      clipped.push_back(fmt::format("{} ({:.2g}% of its values, as at {:g})", name,
                                    100.0 * static_cast<double>(count) / static_cast<double>(survey.rows),
                                    is_high ? survey.high.values[0] : -survey.low.values[0]));
    }
    bool tells = determines_label(data, channel, survey);
    for (size_t target = 0; target < data.targets.size() && !data.imu; ++target)
      tells |= mirrors_target(data, channel, target);
    if (tells) telling.push_back(name);
  }
  result.warn("constant channels", constant, "check the sensor, or leave them out with data.channels");
  result.warn("clipped channels", clipped, "widen the sensor's range, or lower its gain, and record again");
  if (data.medium == Medium::audio) return;
  result.warn("channels that only rise, as a clock or a counter does", rising,
              "a model would learn the order of recording, so name the column time or \"_\" in data.columns");
  result.warn(
      fmt::format("channels that give the {} away", data.targets.empty() ? "label" : "target"), telling,
      "a model would learn that leak and nothing else; unless the device has them too, leave them out "
      "with data.channels");
}

}  // namespace motesmith
