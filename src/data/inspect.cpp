#include "data/inspect.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "data/checks/data_checks.h"
#include "data/checks/journey_checks.h"
#include "data/load.h"
#include "data/signal/clock.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

void count_rows(const Dataset& data, Inspection& result) {
  const size_t width = data.channels.size();
  result.channel_mean.resize(width);
  int64_t skipped = 0;
  for (const Recording& recording : data.recordings) {
    if (recording.is_auxiliary) continue;
    ++result.recordings;
    result.samples += data.rows(recording);
    skipped += recording.skipped_rows;
    for (size_t start = 0; start < recording.samples.size(); start += width) {
      for (size_t channel = 0; channel < width; ++channel) {
        result.channel_mean[channel] += recording.samples[start + channel];
      }
    }
  }
  for (double& mean : result.channel_mean) mean /= static_cast<double>(result.samples - skipped);
}

// Gives the same result for "Sit down." and "sit_down", and for 1 and 1.0.
std::string loose_spelling(const std::string& label) {
  std::string spelling = plain_id(folded(label));
  spelling.erase(spelling.find_last_not_of(".,;:") + 1);
  std::ranges::replace_if(
      spelling, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return spelling;
}

void count_labels(const Dataset& data, Inspection& result) {
  std::set<std::pair<int, int>> seen;
  for (const Segment& segment : data.segments) {
    if (!data.recordings[segment.recording].is_auxiliary &&
        seen.emplace(segment.label, segment.recording).second)
      ++result.labels[data.labels[segment.label]];
  }
  std::map<std::string, std::string> spellings;
  std::vector<std::string> alike;
  for (const std::string& label : data.labels) {
    const auto [first, is_new] = spellings.emplace(loose_spelling(label), label);
    if (!is_new) alike.push_back(fmt::format("{} and {}", first->second, label));
  }
  result.warn("labels that differ only in spelling", alike,
              "if they are one class, give both one name in data.labels");
}

void check_targets(const Dataset& data, Inspection& result) {
  const size_t width = data.targets.size();
  std::vector<std::string> constant;
  for (size_t target = 0; target < width && !data.imu; ++target) {
    std::set<float> seen;
    for (const Segment& segment : data.segments) {
      const std::vector<float>& values = data.recordings[segment.recording].targets;
      for (int row = 0; row < segment.rows && !segment.test && seen.size() < 2; ++row)
        seen.insert(values[(segment.first_row + row) * width + target]);
    }
    if (seen.size() < 2) constant.push_back(data.targets[target]);
  }
  result.warn("targets that never change in the training data", constant, "record more, or leave them out");
}

void check_rates(const Dataset& data, Inspection& result) {
  std::vector<std::string> names, uneven;
  for (const Recording& recording : data.recordings) {
    if (!recording.unevenness.empty())
      uneven.push_back(fmt::format("{} ({})", recording.name, recording.unevenness));
    if (rates_differ(recording.rate_hz, data.rate_hz)) {
      names.push_back(fmt::format("{} ({:.4g} Hz)", recording.name, recording.rate_hz));
    }
  }
  result.warn(fmt::format("recordings at a different rate from {:.4g} Hz", data.rate_hz), names,
              "to bring them to one rate, set data.resample_hz");
  result.warn("recordings whose rows are not evenly spaced in time", uneven,
              "they are treated as evenly spaced unless data.resample_hz is set");
}

void check_lengths(const Dataset& data, int length, Inspection& result) {
  std::map<int, int> longest;
  int64_t rows = 0, lost = 0;
  for (const Segment& segment : data.segments) {
    longest[segment.recording] = std::max(longest[segment.recording], segment.rows);
    rows += segment.rows;
    if (segment.rows < length) lost += segment.rows;
  }
  std::vector<std::string> names;
  for (const auto& [recording, most] : longest) {
    if (most < length) names.push_back(data.recordings[recording].name);
  }
  const std::string_view advice = data.medium == Medium::signal
                                      ? "shorten data.window, or raise data.max_gap if pauses cut them up"
                                      : "shorten data.window, or remove them";
  result.warn(fmt::format("recordings too short for a window of {} rows", length), names, advice);
  if (lost * 5 > rows) {
    result.warnings.push_back(fmt::format(
        "{}% of the labelled rows are in pieces too short for the window; {}", 100 * lost / rows, advice));
  }
}

void count_windows(const Dataset& data, WindowShape shape, Inspection& result) {
  for (const std::string& label : data.labels) result.windows[label] = {};
  const auto counts_of = [&](const Window& window) -> WindowCounts& {
    return result.windows[data.labels[data.segments[window.segment].label]];
  };
  for (const Window& window : cut_windows(data, shape, Split::train)) ++counts_of(window).train;
  for (const Window& window : cut_windows(data, shape, Split::test)) ++counts_of(window).test;

  std::vector<std::string> untested;
  for (const auto& [label, counts] : result.windows) {
    if (counts.test == 0) untested.push_back(label);
  }
  result.warn("labels absent from the test data", untested, "the test score does not cover them");

  if (data.target_type != TargetType::classes || !data.detected.empty()) return;
  const auto [rarest, commonest] =
      std::ranges::minmax_element(result.windows, {}, [](const auto& entry) { return entry.second.train; });
  if (commonest->second.train < 10 * rarest->second.train) return;
  result.warnings.push_back(fmt::format(
      "the labels are imbalanced: {} has {} training windows and {} has {}; record more of the rare ones",
      commonest->first, commonest->second.train, rarest->first, rarest->second.train));
}

void count_events(const Dataset& data, Inspection& result) {
  for (const Event& event : data.events)
    ++(data.streams[event.stream].test ? result.events[event.name].test : result.events[event.name].train);
}

// The checks are those of the recordings, and the windows and the events are those that were made from them.
Inspection inspect_detector(const Dataset& data, const std::vector<WindowShape>& shapes) {
  Inspection result = *data.as_recorded;
  for (const auto& [label, recordings] : std::exchange(result.labels, {}))
    result.labels[label == data.detected ? label : data.labels[data.quiet_label]] += recordings;
  result.labels.try_emplace(data.labels[data.quiet_label]);
  result.labels.try_emplace(data.detected);
  result.shapes = shapes;
  result.events.clear();
  count_events(data, result);
  if (!shapes.empty()) count_windows(data, shapes[0], result);
  return result;
}

}  // namespace

void Inspection::warn(std::string_view what, const std::vector<std::string>& names, std::string_view advice) {
  if (!names.empty()) warnings.push_back(fmt::format("{}: {}; {}", what, first_few(names), advice));
}

Inspection inspect(const Dataset& data, const std::vector<WindowShape>& shapes) {
  if (data.as_recorded) return inspect_detector(data, shapes);
  Inspection result{.medium = data.medium,
                    .image_width = data.image_width,
                    .example_rows = data.example_rows,
                    .targets = data.targets,
                    .plan = data.plan,
                    .channels = data.channels,
                    .rate_hz = data.rate_hz,
                    .split_method = data.split_method,
                    .shapes = shapes,
                    .warnings = data.warnings,
                    .imu = data.imu};
  if (data.imu) check_journeys(data, result);
  count_rows(data, result);
  count_labels(data, result);
  count_events(data, result);
  check_channels(data, result);
  check_targets(data, result);
  check_rates(data, result);
  check_units(data, result);
  if (shapes.empty()) return result;
  check_lengths(data, std::ranges::max(shapes, {}, &WindowShape::length).length, result);
  count_windows(data, shapes[0], result);
  return result;
}

Inspection inspect(const Dataset& data, const DataOptions& options) {
  try {
    return inspect(data, window_shapes(options, data));
  } catch (const InputError& obstacle) {
    Inspection result = inspect(data, std::vector<WindowShape>());
    result.warnings.insert(result.warnings.begin(),
                           fmt::format("a search cannot start: {}", obstacle.what()));
    return result;
  }
}

Inspection inspect(const DataOptions& options) { return inspect(load_dataset(options), options); }

}  // namespace motesmith
