#include "windowed/training/sentinels.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "train/scaling/distribution.h"

namespace motesmith {
namespace {

// A sentinel that is more frequent than this is a state of the sensor, which the model has to learn.
constexpr size_t kFewSentinels = 5, kReadingsForEachSentinel = 200, kWindowsForEachLost = 4;

// The segments and rows that hold a rare sentinel.
std::set<std::pair<int, int>> sentinel_readings(const Dataset& data, const std::set<int>& segments) {
  std::set<std::pair<int, int>> places;
  for (size_t c = 0; c < data.channels.size(); ++c) {
    std::vector<float> readings;
    for (const int index : segments) {
      for (int row = 0; row < data.segments[index].rows; ++row)
        readings.push_back(data.row(data.segments[index], row)[c]);
    }
    const ValueBounds bounds = bounds_without_sentinels(readings);
    const size_t count =
        std::ranges::count_if(readings, [&](float reading) { return !bounds.contains(reading); });
    if (count == 0 || count > std::max(kFewSentinels, readings.size() / kReadingsForEachSentinel)) continue;
    auto reading = readings.begin();
    for (const int index : segments) {
      for (int row = 0; row < data.segments[index].rows; ++row) {
        if (!bounds.contains(*reading++)) places.emplace(index, row);
      }
    }
  }
  return places;
}

// Finds windows with a rare but real reading, which could explain a rare target.
class RareReadings {
 public:
  RareReadings(const Dataset& data, std::span<const Window> windows, int length)
      : data_(data), length_(length) {
    for (size_t c = 0; c < data.channels.size(); ++c) {
      std::vector<float> readings(windows.size());
      std::ranges::transform(windows, readings.begin(), [&](Window window) { return last_row(window)[c]; });
      defaults_.push_back(distribution_of(readings));
    }
  }

  bool are_in(Window window) const {
    for (size_t c = 0; c < defaults_.size(); ++c) {
      const float reading = last_row(window)[c];
      if ((reading < defaults_[c].low || reading > defaults_[c].high) && !is_error_code(reading)) return true;
    }
    return false;
  }

 private:
  const float* last_row(Window window) const {
    return data_.row(data_.segments[window.segment], window.offset + length_ - 1);
  }

  const Dataset& data_;
  int length_;
  std::vector<Distribution> defaults_;
};

}  // namespace

std::vector<int> without_sentinels(const WindowProblem& problem, std::span<const Window> windows, int length,
                                   std::vector<int> rows) {
  if (!problem.head->traits.drops_sentinels) return rows;
  const Dataset& data = problem.data;
  std::optional<RareReadings> rare;
  std::set<int> explained;
  for (size_t target = 0; target < data.targets.size(); ++target) {
    const auto value_at = [&](int row) {
      const Segment& segment = data.segments[windows[row].segment];
      const size_t last = segment.first_row + windows[row].offset + length - 1;
      return data.recordings[segment.recording].targets[last * data.targets.size() + target];
    };
    std::vector<float> values(rows.size());
    std::ranges::transform(rows, values.begin(), value_at);
    const ValueBounds bounds = bounds_without_sentinels(values);
    std::erase_if(rows, [&](int row) {
      if (bounds.contains(value_at(row))) return false;
      if (!rare) rare.emplace(data, windows, length);
      if (!is_error_code(value_at(row)) && rare->are_in(windows[row])) explained.insert(row);
      return !explained.contains(row);
    });
  }
  if (problem.recipe.front_end().traits.is_bounded) return rows;

  std::set<int> segments;
  for (const int row : rows) segments.insert(segments.end(), windows[row].segment);
  const std::set<std::pair<int, int>> places = sentinel_readings(data, segments);
  std::vector<int> kept = rows;
  std::erase_if(kept, [&](int row) {
    const auto [segment, offset] = windows[row];
    return !explained.contains(row) &&
           places.lower_bound({segment, offset}) != places.lower_bound({segment, offset + length});
  });
  return rows.size() - kept.size() <= rows.size() / kWindowsForEachLost ? kept : rows;
}

std::vector<Window> scorable_test_windows(const WindowProblem& problem, WindowShape shape) {
  const Dataset& data = problem.data;
  std::vector<Window> windows = cut_windows(data, shape, Split::test);
  if (!problem.head->traits.drops_sentinels || problem.head->traits.is_one_class) return windows;
  // The test data alone may be too small to show what is usual, so the training windows are added.
  const auto tests = std::ssize(windows);
  std::ranges::copy(cut_windows(data, shape, Split::train), std::back_inserter(windows));
  std::vector<int> rows(windows.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Window> kept;
  for (const int row : without_sentinels(problem, windows, shape.length, rows)) {
    if (row < tests) kept.push_back(windows[row]);
  }
  windows.resize(tests);
  return kept.empty() ? windows : kept;
}

std::string sentinel_warning(const WindowProblem& problem, WindowShape shape) {
  if (!problem.head->traits.drops_sentinels) return "";
  const Dataset& data = problem.data;
  const std::vector<Window> windows = cut_windows(data, shape, Split::train);
  std::vector<int> rows;
  for (int row = 0; row < std::ssize(windows); ++row) {
    if (!problem.head->traits.is_one_class ||
        data.labels[data.segments[windows[row].segment].label] == kNormalLabel)
      rows.push_back(row);
  }
  const size_t training = rows.size() - without_sentinels(problem, windows, shape.length, rows).size(),
               test = cut_windows(data, shape, Split::test).size() -
                      scorable_test_windows(problem, shape).size();
  if (training + test == 0) return "";
  return fmt::format(
      "windows with a value far from all others, as a failed reading's code is, were left out: {} of the "
      "training data and {} of the test data",
      training, test);
}

}  // namespace motesmith
