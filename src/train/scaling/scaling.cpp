#include "train/scaling/scaling.h"

#include <algorithm>
#include <array>

#include "ops/ops.h"

namespace motesmith {
namespace {

constexpr size_t kMostScalingFloats = 2'000'000;
// A constant channel is given a standard deviation of a few float steps at its value, but no less than a
// minimum.
constexpr double kStillShare = 1e-6, kLeastStillDeviation = 1e-3;
// This limit keeps squares finite.
constexpr float kFarLimit = 1e6F;
// Classifiers, and models of whole signals, lose nothing by clipping a tail that is shorter than this.
constexpr double kVeryHeavyTail = 20;
// Companded values end here, in standard deviations, so that clipped outliers stay apart from them.
constexpr double kCompandedReach = 0.9 * ops::kUsualLimit;
// Rare levels get a linear stretch of this share of the logarithm's range. Levels that span less than the
// ratio count as one.
constexpr double kLevelsShare = 0.5, kLeastLevelRatio = 1.01;
constexpr size_t kFewestAtALevel = 3;
constexpr double kLeastExplained = 0.4;

double reach_from_median(const Distribution& channel) {
  return std::max(channel.high - channel.median, channel.median - channel.low);
}

// This is one channel of some of the data's rows. A row that is a signal has several values.
struct ChannelValues {
  const LabelledRows& data;
  std::span<const int> rows;
  std::vector<float> values;

  bool is_signal() const { return values.size() > rows.size(); }
  const float* target(size_t index) const { return data.target(rows[index / (values.size() / rows.size())]); }
};

// True if one threshold among these values explains much of the variance of their targets.
bool parts_targets(const ChannelValues& channel, std::vector<size_t> indices) {
  std::ranges::sort(indices, {}, [&](size_t index) { return channel.values[index]; });
  const size_t count = indices.size();
  std::vector<double> explained(count);
  double total = 0;
  for (int t = 0; t < channel.data.target_width; ++t) {
    double mean = 0, below = 0;
    for (const size_t index : indices) mean += channel.target(index)[t] / static_cast<double>(count);
    for (size_t i = 0; i < count; ++i) {
      if (std::min(i, count - i) >= kFewestAtALevel)
        explained[i] += below * below * static_cast<double>(count) / static_cast<double>(i * (count - i));
      const double offset = channel.target(indices[i])[t] - mean;
      below += offset;
      total += offset * offset;
    }
  }
  return total > 1e-6 && std::ranges::max(explained) > kLeastExplained * total;
}

bool clipping_merges_levels(const ChannelValues& channel, const Distribution& found) {
  if (found.far_start == 0 || !channel.data.targets) return false;
  return std::ranges::any_of(std::array{-1, 1}, [&](int side) {
    std::vector<size_t> clipped;
    for (size_t i = 0; i < channel.values.size(); ++i) {
      if (side * (channel.values[i] - found.mean) > ops::kUsualLimit * found.standard_deviation)
        clipped.push_back(i);
    }
    return parts_targets(channel, clipped);
  });
}

bool needs_companding(const ChannelValues& channel, const Distribution& found, OutOfRange out_of_range) {
  const bool is_regressed = out_of_range == OutOfRange::extrapolate && !channel.is_signal();
  return found.tail > (is_regressed ? kHeavyTail : kVeryHeavyTail) || clipping_merges_levels(channel, found);
}

// A logarithm alone leaves rare levels too close together for a network to separate them on few examples, so
// they also get a linear stretch of their own.
Companding input_companding(const Distribution& channel) {
  const double reach = reach_from_median(channel),
               unit = channel.spread > 0 ? channel.spread : channel.standard_deviation;
  if (channel.far_start == 0 || reach < kLeastLevelRatio * channel.far_start) return companding_for(channel);
  return {.centre = static_cast<float>(channel.median),
          .gain = static_cast<float>(1 / unit),
          .knee = static_cast<float>(channel.far_start / unit),
          .slope = static_cast<float>(kLevelsShare * std::log1p(reach / unit) * unit /
                                      (reach - channel.far_start))};
}

struct ChannelScaling {
  Companding companding;
  double mean, standard_deviation;
};

// An anomaly detector clips nothing, so its outliers count as any other value does.
ChannelScaling scaling_for(const ChannelValues& given, OutOfRange out_of_range) {
  const std::vector<float>& values = given.values;
  const Distribution channel = distribution_of(values);
  const bool keeps_outliers = out_of_range == OutOfRange::keep && channel.has_outliers;
  const auto [least, most] = std::ranges::minmax(values);
  const bool compands = needs_companding(given, channel, out_of_range) ||
                        (keeps_outliers && std::max(most - channel.mean, channel.mean - least) >
                                               2 * kVeryHeavyTail * channel.standard_deviation);
  if (!compands && !keeps_outliers) return {{}, channel.mean, channel.standard_deviation};

  Companding companding;
  if (compands)
    companding = out_of_range == OutOfRange::keep ? companding_for(channel) : input_companding(channel);
  const double origin = companding(channel.median);
  double count = 0, sum = 0, squares = 0;
  for (const float value : values) {
    if (!keeps_outliers && (value < channel.low || value > channel.high)) continue;
    const double offset = companding(value) - origin;
    ++count;
    sum += offset;
    squares += offset * offset;
  }
  const double mean = origin + sum / count,
               standard_deviation = std::sqrt(std::max(squares - sum * sum / count, 0.0) / count);
  const double reach = std::max(companding(channel.high) - mean, mean - companding(channel.low));
  return {companding, mean,
          out_of_range == OutOfRange::keep ? standard_deviation
                                           : std::max(standard_deviation, reach / kCompandedReach)};
}

float limit_for(OutOfRange out_of_range) {
  if (out_of_range == OutOfRange::keep) return kFarLimit;
  return ops::kUsualLimit * (out_of_range == OutOfRange::extrapolate ? kHeadroom : 1);
}

}  // namespace

Value fit_scaling(const Value& x, const LabelledRows& data, std::span<const int> rows,
                  OutOfRange out_of_range) {
  const std::vector<int> sample = even_sample(rows, std::max<size_t>(kMostScalingFloats / data.width, 256));
  std::vector<float> table(sample.size() * data.width);
  for (size_t i = 0; i < sample.size(); ++i) data.copy_row(sample[i], 0, &table[i * data.width]);
  std::vector<Companding> compandings;
  std::vector<float> means, gains;
  for (int c = 0, channels = x->type.channels(); c < channels; ++c) {
    auto [companding, mean, standard_deviation] =
        scaling_for({data, sample, column_of(table, channels, c)}, out_of_range);
    const bool is_still = standard_deviation < 1e-30;
    if (is_still) standard_deviation = std::max(kStillShare * std::abs(mean), kLeastStillDeviation);
    compandings.push_back(companding);
    means.push_back(static_cast<float>(mean));
    // A channel that never varied has taught the network nothing, so its gain is 0.
    gains.push_back(
        is_still && out_of_range != OutOfRange::keep ? 0 : static_cast<float>(1 / standard_deviation));
  }
  return named(ops::standardize(ops::compand(x, compandings), means, gains, limit_for(out_of_range)),
               "scaling");
}

}  // namespace motesmith
