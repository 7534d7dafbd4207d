#include "data/detect/offsets.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "data/text/column_names.h"

namespace motesmith {
namespace {

// If a channel spans fewer float steps than this, rounding costs more than quantising to eight bits would.
constexpr double kFewestFloatSteps = 128;

struct ChannelLevel {
  double level = 0, spread = 0;
  std::vector<float> sample;
};

// A quantity is a channel or a target.
struct Quantity {
  std::string name;
  std::vector<float> Recording::*values;
  size_t width, index;
  double offset;  // The quantity was read with this offset.
};

std::vector<Quantity> quantities_of(const Dataset& data) {
  std::vector<Quantity> all;
  const auto add = [&](const std::vector<std::string>& names, std::vector<float> Recording::*values,
                       const std::vector<double>& offsets) {
    for (size_t index = 0; index < names.size(); ++index)
      all.push_back({names[index], values, names.size(), index, offsets.empty() ? 0 : offsets[index]});
  };
  if (!is_sound_or_image(data.medium)) add(data.channels, &Recording::samples, data.offsets);
  if (data.kind == Kind::regress) add(data.targets, &Recording::targets, data.target_offsets);
  return all;
}

// The spread is measured within a typical recording, since the means of different recordings may be much
// further apart.
ChannelLevel level_of_quantity(const Dataset& data, const Quantity& quantity) {
  constexpr size_t kMostSegments = 256;
  constexpr int kMostRows = 64;
  ChannelLevel found;
  std::vector<float> spreads;
  const auto spread_of = [](const std::vector<float>& values) {
    return lower_quantile(values, 0.95) - lower_quantile(values, 0.05);
  };
  for (size_t index = 0; index < data.segments.size(); index += 1 + data.segments.size() / kMostSegments) {
    const Segment& segment = data.segments[index];
    const std::vector<float>& values = data.recordings[segment.recording].*quantity.values;
    std::vector<float> own;
    for (int row = 0; row < segment.rows; row += 1 + segment.rows / kMostRows)
      own.push_back(values[(segment.first_row + row) * quantity.width + quantity.index]);
    spreads.push_back(spread_of(own));
    found.sample.insert(found.sample.end(), own.begin(), own.end());
  }
  found.level = lower_quantile(found.sample, 0.5);
  found.spread = lower_quantile(spreads, 0.75);
  if (found.spread == 0) found.spread = spread_of(found.sample);
  return found;
}

bool is_too_fine(double spread, double level) {
  return spread < kFewestFloatSteps * std::numeric_limits<float>::epsilon() * std::abs(level);
}

}  // namespace

std::map<std::string, double> offsets_to_try(const Dataset& data) {
  std::map<std::string, double> offsets;
  for (const Quantity& quantity : quantities_of(data)) {
    const ChannelLevel seen = level_of_quantity(data, quantity);
    // A binary value or a small count has no further digits to reveal.
    const bool is_small_count = seen.level == std::floor(seen.level) && std::abs(seen.level) < 1 << 16;
    if (is_too_fine(seen.spread, seen.level) && !is_small_count) offsets[quantity.name] = seen.level;
  }
  return offsets;
}

std::map<std::string, double> offsets_worth_keeping(const Dataset& data) {
  std::map<std::string, double> offsets;
  for (const Quantity& quantity : quantities_of(data)) {
    const double offset = quantity.offset;
    const ChannelLevel seen = level_of_quantity(data, quantity);
    const bool was_rounded = std::ranges::any_of(
        seen.sample, [&](float value) { return static_cast<float>(offset + value) != offset + value; });
    if (seen.spread > 0 && is_too_fine(seen.spread, offset) && was_rounded) offsets[quantity.name] = offset;
  }
  return offsets;
}

bool is_channel_or_target(const std::string& name, const Dataset& data) {
  return find_name(data.channels, name) || (data.kind == Kind::regress && find_name(data.targets, name));
}

double offset_of(const std::string& name, const DataOptions& options) {
  for (const auto& [given, offset] : options.offsets) {
    if (find_name({name}, given)) return offset;
  }
  return 0;
}

std::vector<double> offsets_of(const std::vector<std::string>& names, const DataOptions& options) {
  std::vector<double> offsets(names.size());
  std::ranges::transform(names, offsets.begin(),
                         [&](const std::string& name) { return offset_of(name, options); });
  if (std::ranges::count(offsets, 0) == std::ssize(offsets)) offsets.clear();
  return offsets;
}

}  // namespace motesmith
