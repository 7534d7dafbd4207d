#include "data/detect/default_window.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/statistics.h"
#include "data/alarms/detection.h"
#include "data/text/names.h"
#include "data/windows.h"

namespace motesmith {
namespace {

// Returns a quantile of the segments' lengths, weighted by rows so that short scraps do not matter.
int length_at_share(std::vector<int> lengths, double share) {
  std::ranges::sort(lengths);
  double left = share * std::accumulate(lengths.begin(), lengths.end(), 0.0);
  return *std::ranges::find_if(lengths, [&](int length) { return (left -= length) <= 0; });
}

std::optional<int> clip_length(const std::vector<int>& lengths, double rate_hz) {
  const int usual = length_at_share(lengths, 0.5);
  if (usual > (rate_hz > 0 ? std::max(5 * rate_hz, 64.0) : 512)) return std::nullopt;
  std::vector<int> alike;
  std::ranges::copy_if(lengths, std::back_inserter(alike),
                       [&](int length) { return std::abs(length - usual) <= std::max(2, usual / 10); });
  if (alike.size() * 10 < lengths.size() * 9) return std::nullopt;
  return std::ranges::min(alike);
}

// Returns the length of the longer clips, since the shorter ones are padded.
std::optional<int> audio_clip_length(const std::vector<int>& lengths, double rate_hz) {
  const int full = length_at_share(lengths, 0.9);
  if (full > 5 * rate_hz) return std::nullopt;
  return full;
}

int longest_window(const Dataset& data) {
  return data.medium == Medium::audio || data.medium == Medium::image ? kLongestMediaWindow : kLongestWindow;
}

// An anomaly task learns from normal data alone.
bool is_learnt(const Dataset& data, size_t label) {
  return data.target_type != TargetType::anomalies || data.labels[label] == kNormalLabel;
}

// The default is half a window. It shrinks to an eighth while windows are scarce and more overlap yields many
// more.
int default_stride(const Dataset& data, int length) {
  if (data.imu) return data.imu->stride;
  if (!data.detected.empty()) return detector_stride_rows(data, length);
  if (length == 1 || length == data.example_rows) return length;
  constexpr size_t kPlenty = 2000;
  const auto count = [&](int stride) { return cut_windows(data, {length, stride}, Split::train).size(); };
  int stride = length / 2;
  for (int parts = 4; parts <= 8 && parts <= length; parts *= 2) {
    if (count(stride) >= kPlenty || count(length / parts) * 4 < count(stride) * 5) break;
    stride = length / parts;
  }
  return stride;
}

// Folds can only score a label that has a unit to hold out and another to learn from.
bool can_validate(const Dataset& data, int length) {
  std::map<int, int> unit_of_label;
  return std::ranges::any_of(data.segments, [&](const Segment& segment) {
    if (segment.test || segment.rows < length) return false;
    return unit_of_label.try_emplace(segment.label, segment.unit).first->second != segment.unit;
  });
}

void check_fits(const Dataset& data, int length, const DataOptions& options) {
  std::vector<int> longest_train(data.labels.size());
  int longest_test = 0;
  for (const Segment& segment : data.segments) {
    int& longest = segment.test ? longest_test : longest_train[segment.label];
    longest = std::max(longest, segment.rows);
  }
  const std::string place = options.windows.empty() ? options.path.string() : options.place("data.window");
  std::string remedy = "Shorten data.window, or record for longer.";
  if (data.medium == Medium::signal && data.example_rows == 0) {
    remedy += " If pauses in the time column cut the recordings up, raise data.max_gap.";
  }
  const std::string needs_more =
      data.example_rows > 0 ? "Add examples." : "Add recordings, or shorten data.window.";
  for (size_t label = 0; label < data.labels.size(); ++label) {
    if (!is_learnt(data, label)) continue;
    const std::string name = in_quotes(data.labels[label]);
    if (longest_train[label] == 0) {
      throw InputError(options.path.string(), fmt::format("the label {} has only test data", name),
                       "Add training recordings for it, change the split, or leave it out with data.labels.");
    }
    if (longest_train[label] < length) {
      throw InputError(
          place,
          fmt::format("the window is {} rows, but the label {} has at most {} consecutive rows to train on",
                      length, name, longest_train[label]),
          remedy);
    }
  }
  if (longest_test == 0) {
    throw InputError(options.path.string(), "too little data to keep any for testing", needs_more);
  }
  if (longest_test < length) {
    throw InputError(place,
                     fmt::format("the window is {} rows, but the test data has at most {} consecutive rows",
                                 length, longest_test),
                     remedy);
  }
  if (!can_validate(data, length)) {
    throw InputError(options.path.string(), "too little training data to keep any for validation",
                     needs_more);
  }
}

}  // namespace

int default_window_rows(const Dataset& data) {
  if (data.example_rows > 0) return std::min(data.example_rows, longest_window(data));
  std::vector<int> lengths;
  std::map<size_t, std::vector<int>> by_label;
  for (size_t label = 0; label < data.labels.size(); ++label) {
    if (is_learnt(data, label)) by_label[label] = {};
  }
  for (const Segment& segment : data.segments) {
    if (segment.test || !is_learnt(data, segment.label)) continue;
    lengths.push_back(segment.rows);
    by_label[segment.label].push_back(segment.rows);
  }
  // A label that is missing, or has only test data, is refused later, by name.
  if (lengths.empty() || std::ranges::any_of(by_label, [](const auto& own) { return own.second.empty(); })) {
    return kShortestDefaultWindow;
  }
  // Only a whole file is padded.
  const bool are_whole_files = std::ranges::all_of(data.segments, [&](const Segment& segment) {
    return segment.rows == data.rows(data.recordings[segment.recording]);
  });
  const bool is_audio = data.medium == Medium::audio;
  const auto clip = is_audio ? audio_clip_length(lengths, data.rate_hz) : clip_length(lengths, data.rate_hz);
  const double usual = data.rate_hz > 0 ? std::max(std::round((is_audio ? 1 : 2) * data.rate_hz), 16.0) : 128;
  int rows = clip.value_or(static_cast<int>(std::min<double>(usual, longest_window(data))));
  // If one label's clips were padded far more than another's, the silence would give the label away.
  std::set<int> usual_lengths;
  for (const auto& [label, own] : by_label) usual_lengths.insert(median(own, Middle::upper));
  const bool pads =
      is_audio && clip && are_whole_files && 2 * *usual_lengths.begin() >= *usual_lengths.rbegin();
  for (const auto& [label, own] : by_label) {
    const int short_rows = length_at_share(own, 0.1);
    if (!pads) rows = std::min(rows, short_rows);
  }
  // One or two takes of each label cannot give test, validation and training data unless they are cut up.
  if (std::ranges::all_of(by_label, [](const auto& own) { return own.second.size() < 3; })) {
    for (const auto& [label, own] : by_label) {
      rows = std::min(rows, std::accumulate(own.begin(), own.end(), 0) / 5);
    }
  }
  return std::clamp(rows, kShortestDefaultWindow, longest_window(data));
}

void fit_default_window(Dataset& data, const DataOptions& options) {
  const int64_t room = options.max_window_values / std::ssize(data.channels);
  const bool is_free = options.windows.empty() && data.medium == Medium::signal && data.example_rows == 0;
  if (!is_free || room == 0 || 5 * int64_t{data.default_window} <= 4 * room) return;
  const int rows = std::max(static_cast<int>(room / 2), kShortestDefaultWindow);
  if (rows >= data.default_window) return;
  data.warnings.push_back(fmt::format(
      "the window is {} rows, since {} would leave no RAM for a model; set data.window to choose another",
      rows, data.default_window));
  data.default_window = rows;
}

std::vector<int> window_lengths(const DataOptions& options, const Dataset& data) {
  if (options.windows.empty()) return {data.default_window};
  std::vector<int> lengths;
  const std::string place = options.place("data.window");
  for (const Extent& window : options.windows) {
    const int length = rows_in(window, data, place);
    if (length > longest_window(data)) {
      throw InputError(
          place, "a window of " + counted(length, "row"),
          fmt::format("Use 1 to {} rows. A bare number counts rows; a duration has a unit, as in \"2s\".",
                      longest_window(data)));
    }
    if (std::ranges::count(lengths, length) == 0) lengths.push_back(length);
  }
  return lengths;
}

int odometry_stride(const DataOptions& options, const Dataset& data, int shortest_window) {
  if (!options.stride) return std::clamp(static_cast<int>(data.rate_hz / 4), 1, shortest_window);
  const int stride = rows_in(*options.stride, data, options.place("data.stride"));
  if (stride <= shortest_window) return stride;
  throw InputError(options.place("data.stride"),
                   "it is longer than the window, so some turns would be missed", "Shorten it.");
}

std::vector<WindowShape> window_shapes(const DataOptions& options, const Dataset& data) {
  if (!data.left_out.empty()) {
    throw InputError(
        options.path.string(),
        "these look like recordings, but are of another format than the rest: " + first_few(data.left_out),
        "Convert them. To do without them, list them or their folder in data.exclude.");
  }
  if (data.target_type == TargetType::anomalies && std::ranges::count(data.labels, kNormalLabel) == 0) {
    throw InputError(options.path.string(),
                     fmt::format("an anomaly task trains on the label \"{}\", and the data has only {}",
                                 kNormalLabel, first_few(data.labels)),
                     fmt::format("Rename the healthy one with data.labels, as in {{ {} = \"{}\" }}, and list "
                                 "the others to keep.",
                                 in_quotes(data.labels.at(0)), kNormalLabel));
  }
  if (data.target_type == TargetType::classes && data.labels.size() < 2) {
    throw InputError(
        options.path.string(),
        fmt::format("the only label is {}, and a classifier needs two", in_quotes(data.labels.at(0))),
        "Name the files <label>.<id>.csv, put them in a folder for each label, or add a label column.");
  }
  if (!data.copied_label.empty()) {
    throw InputError(
        options.path.string(), data.copied_label,
        data.medium == Medium::table
            ? "Remove the copies, or add other rows. If equal rows were measured separately, set "
              "split.independent = true."
            : "Remove the copies, or record other takes.");
  }
  std::vector<WindowShape> shapes;
  for (const int length : window_lengths(options, data)) {
    check_fits(data, length, options);
    shapes.push_back({length, options.stride ? rows_in(*options.stride, data, options.place("data.stride"))
                                             : default_stride(data, length)});
  }
  return shapes;
}

int rows_in(const Extent& extent, const Dataset& data, const std::string& place) {
  if (extent.rows > 0) return extent.rows;
  if (data.rate_hz == 0) {
    throw InputError(place, "a duration needs the rate, and the files do not give it",
                     "Set data.rate_hz, or give a count of samples.");
  }
  return static_cast<int>(std::clamp(std::round(extent.seconds * data.rate_hz), 1.0, 1e9));
}

}  // namespace motesmith
