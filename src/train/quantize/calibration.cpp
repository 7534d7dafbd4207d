#include "train/quantize/calibration.h"

#include <algorithm>
#include <cmath>

#include "compile/passes/layer_values.h"
#include "simd/vectors.h"
#include "train/training_plan.h"

namespace motesmith {
namespace {

constexpr size_t kCalibrationRows = 1024, kMostExtremeFloats = 16'000'000;

// Finds the rows that hold each channel's least and greatest value.
std::vector<int> extreme_rows(const LabelledRows& data, std::span<const int> rows, int channels) {
  std::vector<std::pair<float, int>> lows(channels, {INFINITY, rows[0]}),
      highs(channels, {-INFINITY, rows[0]});
  std::vector<float> values(data.width);
  for (const int row : even_sample(rows, kMostExtremeFloats / data.width + 1)) {
    data.copy_row(row, 0, values.data());
    for (int i = 0; i < data.width; ++i) {
      lows[i % channels] = std::min(lows[i % channels], {values[i], row});
      highs[i % channels] = std::max(highs[i % channels], {values[i], row});
    }
  }
  std::set<int> found;
  for (int c = 0; c < channels; ++c) found.insert({lows[c].second, highs[c].second});
  return {found.begin(), found.end()};
}

// Returns the limit at which the scaling clips, since an int8 range beyond that would be wasted.
float reach_of(const Value& view) {
  const Value value = underlying(view);
  return is_op(value, ops::kStandardize) ? value->real("limit") : INFINITY;
}

}  // namespace

Ranges calibrate(const Graph& network, const LabelledRows& data, std::span<const int> rows, float headroom) {
  const std::vector<Value> values = calibrated_values(network);
  if (values.empty()) return {};
  std::vector<int> sample = even_sample(rows, kCalibrationRows);
  // A sample may miss the rare values that companding is there to keep.
  if (std::ranges::any_of(schedule(network), [](const Value& node) { return is_op(node, ops::kCompand); }))
    std::ranges::copy(extreme_rows(data, rows, network.inputs[0]->type.channels()),
                      std::back_inserter(sample));
  Plan plan({network.inputs, values}, 1);
  std::vector<ValueRange> seen(values.size());
  size_t variant = 0;
  for (const int row : sample) {
    data.copy_row(row, variant++ % data.variants.size(), plan.input(0));
    plan.run(1);
    for (size_t i = 0; i < values.size(); ++i) {
      simd::widen_range(plan.output(i), values[i]->type.count(), &seen[i].low, &seen[i].high);
    }
  }
  Ranges ranges;
  for (size_t i = 0; i < values.size(); ++i) {
    const float gain = values[i] == network.outputs[0] ? headroom * headroom : headroom,
                reach = reach_of(values[i]);
    if (!std::isfinite(gain * (seen[i].high - seen[i].low))) throw Diverged();
    ranges[values[i]] = {std::max(gain * seen[i].low, -reach), std::min(gain * seen[i].high, reach)};
  }
  return ranges;
}

}  // namespace motesmith
