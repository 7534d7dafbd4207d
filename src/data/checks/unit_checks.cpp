#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/error.h"
#include "data/checks/data_checks.h"
#include "data/detect/sensors.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// The closest units that get mixed up are g and m/s², which differ by a factor of 9.8.
constexpr double kOtherUnit = 6, kSameUnit = 1.5;
// About this many rows of a segment show its magnitude far more exactly than that.
constexpr int kEnoughRows = 512;

// Identifies a recording, and a group within it.
using Owner = std::pair<int, int>;

// The magnitude of one sensor's values, over the rows of one recording, group and label.
struct Magnitude {
  Owner owner;
  int label = 0;
  double size = 0;
  bool is_steady = false;  // True if an offset, such as gravity, outweighs the movement.
};

std::vector<Magnitude> magnitudes_of(const Dataset& data, const std::vector<int>& channels) {
  struct Sums {
    double rows = 0, sizes = 0, squares = 0;
  };
  std::map<std::pair<Owner, int>, Sums> by_recording;
  for (const Segment& segment : data.segments) {
    Sums& sums = by_recording[{{segment.recording, segment.group}, segment.label}];
    const int step = 1 + segment.rows / kEnoughRows;
    for (int row = 0; row < segment.rows; row += step) {
      const float* values = data.row(segment, row);
      double square = 0;
      for (const int channel : channels) square += 1.0 * values[channel] * values[channel];
      sums.rows += step;
      sums.sizes += step * std::sqrt(square);
      sums.squares += step * square;
    }
  }
  std::vector<Magnitude> magnitudes;
  for (const auto& [key, sums] : by_recording) {
    const double mean = sums.sizes / sums.rows;
    if (mean > 0)
      magnitudes.push_back({key.first, key.second, mean, sums.squares / sums.rows < 1.1 * mean * mean});
  }
  return magnitudes;
}

// Finds magnitudes that are far from the median. They count only if most others agree closely, since
// behaviour alone also varies.
void add_outliers(std::vector<Magnitude> magnitudes, std::map<Owner, double>& ratios) {
  if (magnitudes.size() < 3) return;
  std::ranges::sort(magnitudes, {}, &Magnitude::size);
  const Magnitude usual = magnitudes[magnitudes.size() / 2];
  const auto times_off = [&](const Magnitude& level) {
    return std::max(level.size / usual.size, usual.size / level.size);
  };
  const auto near =
      std::ranges::count_if(magnitudes, [&](const Magnitude& level) { return times_off(level) < kSameUnit; });
  const auto far = std::ranges::count_if(
      magnitudes, [&](const Magnitude& level) { return times_off(level) > kOtherUnit; });
  if (2 * near < std::ssize(magnitudes) || 10 * (near + far) < 9 * std::ssize(magnitudes)) return;
  for (const Magnitude& level : magnitudes) {
    if (times_off(level) > kOtherUnit) ratios[level.owner] = level.size / usual.size;
  }
}

// Returns for each outlying recording the ratio of its magnitude to the typical one.
std::map<Owner, double> outliers_of(const Dataset& data, const std::vector<int>& channels) {
  const std::vector<Magnitude> magnitudes = magnitudes_of(data, channels);
  std::map<int, std::vector<Magnitude>> by_label;
  for (const Magnitude& level : magnitudes) by_label[level.label].push_back(level);
  std::map<Owner, double> ratios;
  for (const auto& [label, own] : by_label) add_outliers(own, ratios);
  // Gravity and the earth's field are the same whatever the label.
  const bool has_constant =
      channels.size() == 3 &&
      10 * std::ranges::count_if(magnitudes, &Magnitude::is_steady) >= 9 * std::ssize(magnitudes);
  if (has_constant) add_outliers(magnitudes, ratios);
  return ratios;
}

// Returns true for a ratio between any two of m/s², g and mg, or between one of those and a sensor's counts.
bool is_ratio_of_units(double ratio) {
  const auto is_near = [&](double usual) { return std::abs(ratio / usual - 1) < 0.1; };
  return is_near(9.81) || is_near(1000 / 9.81) || ratio > 200;
}

bool states_unit(const Dataset& data, int channel) {
  return std::ranges::all_of(data.recordings, [&](const Recording& recording) {
    return channel < std::ssize(recording.units) && !recording.units[channel].empty();
  });
}

}  // namespace

void refuse_units_by_label(const Dataset& data, const DataOptions& options) {
  if (data.medium != Medium::signal || data.labels.size() < 2) return;
  for (const Triad& triad : find_triads(data.channels)) {
    if (states_unit(data, triad.channels[0])) continue;
    std::map<int, std::vector<Magnitude>> by_label;
    for (const Magnitude& level : magnitudes_of(data, {triad.channels.begin(), triad.channels.end()}))
      by_label[level.label].push_back(level);
    std::map<double, int> label_by_size;
    for (auto& [label, magnitudes] : by_label) {
      std::ranges::sort(magnitudes, {}, &Magnitude::size);
      if (const Magnitude& usual = magnitudes[magnitudes.size() / 2]; usual.is_steady)
        label_by_size[usual.size] = label;
    }
    if (label_by_size.size() < 2) continue;
    const auto low = *label_by_size.begin(), high = *label_by_size.rbegin();
    const auto is_between = [&](const auto& entry) {
      return entry.first > kSameUnit * low.first && entry.first < high.first / kSameUnit;
    };
    const bool has_gravity = std::abs(low.first - 1) < 0.15 || std::abs(low.first / 9.81 - 1) < 0.15;
    if (!has_gravity || !is_ratio_of_units(high.first / low.first) ||
        std::ranges::any_of(label_by_size, is_between))
      continue;
    throw InputError(
        options.path.string(),
        fmt::format("{} is about {:.3g} for {} and {:.4g} for {}, as if they were in different units",
                    triad.name, low.first, in_quotes(data.labels[low.second]), high.first,
                    in_quotes(data.labels[high.second])),
        "Put each file's unit in its column names, as in \"ax (g)\", and they will be converted. If the "
        "units are the same, say so in data.columns.");
  }
}

void check_units(const Dataset& data, Inspection& result) {
  if (data.medium != Medium::signal) return;
  std::vector<std::pair<std::string, std::vector<int>>> sensors;
  std::set<int> in_triads;
  for (const Triad& triad : find_triads(data.channels)) {
    sensors.push_back({triad.name, {triad.channels.begin(), triad.channels.end()}});
    in_triads.insert(triad.channels.begin(), triad.channels.end());
  }
  for (int channel = 0; channel < std::ssize(data.channels); ++channel) {
    if (!in_triads.contains(channel)) sensors.push_back({data.channels[channel], {channel}});
  }
  std::map<Owner, std::string> notes;
  for (const auto& [name, channels] : sensors) {
    for (const auto& [owner, ratio] : outliers_of(data, channels)) {
      const std::string group = owner.second < 0 ? "" : ", group " + data.groups[owner.second];
      notes.emplace(
          owner, fmt::format("{}{} ({} is {:.3g} times {})", data.recordings[owner.first].name, group, name,
                             std::max(ratio, 1 / ratio), ratio > 1 ? "larger" : "smaller"));
    }
  }
  std::vector<std::string> names;
  names.reserve(notes.size());
  for (const auto& [owner, note] : notes) names.push_back(note);
  result.warn("recordings that may be in different units from the rest", names,
              "check them for g against m/s^2, or rad/s against deg/s");
}

}  // namespace motesmith
