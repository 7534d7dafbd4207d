#include "windowed/input_ranges.h"

#include <algorithm>
#include <cmath>

#include "train/scaling/distribution.h"

namespace motesmith {
namespace {

// A regression's network follows its input for this share of the training data's span beyond each end.
constexpr double kRangeHeadroom = 0.25;

double offset_at(const Dataset& data, size_t channel) {
  return data.offsets.empty() ? 0 : data.offsets[channel];
}

}  // namespace

std::vector<InputRange> input_ranges_of(const Dataset& data) {
  std::vector<InputRange> ranges;

  for (size_t channel = 0; channel < data.channels.size(); ++channel) {
    std::vector<float> values;
    for (const Segment& segment : data.segments) {
      for (int row = 0; row < segment.rows && !segment.test; ++row)
        values.push_back(data.row(segment, row)[channel]);
    }
    const Distribution usual = distribution_of(values);
    const double low = usual.low, high = usual.high;
    const double room = kRangeHeadroom * (high - low), offset = offset_at(data, channel);
    // The bounds are rounded to three digits of the span, since they are no more exact than that.
    const double step = high > low ? std::pow(10, std::floor(std::log10(high - low)) - 2) : 0;
    const auto rounded = [&](double bound) { return step > 0 ? step * std::round(bound / step) : bound; };
    ranges.push_back({rounded(offset + (low - room)), rounded(offset + (high + room))});
  }
  return ranges;
}

std::vector<int> channels_out_of_range(const std::vector<InputRange>& ranges, const Dataset& data,
                                       const Segment& segment, int offset, int rows) {
  std::vector<int> outside;
  for (size_t channel = 0; channel < ranges.size(); ++channel) {
    for (int row = offset; row < offset + rows; ++row) {
      const double reading = offset_at(data, channel) + data.row(segment, row)[channel];
      if (reading >= ranges[channel].low && reading <= ranges[channel].high) continue;
      outside.push_back(static_cast<int>(channel));
      break;
    }
  }
  return outside;
}

}  // namespace motesmith
