#include "deploy/synthetic_inputs.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/hash.h"
#include "base/random.h"
#include "compile/interpreter.h"

namespace motesmith {
namespace {

constexpr size_t kSelfTestCandidates = 9;
// Programs limit their readings to this.
constexpr double kLargestReading = 1e12;
// The correlation is capped so that even a drifting channel gets fresh noise in every row.
constexpr double kMostCorrelation = 0.98;
// A channel that never varies gets this share of its mean as noise, so that not even a constant is copied.
constexpr double kLeastRelativeSpread = 1e-3;

struct ChannelStatistics {
  double mean = 0, spread = 0;
  double correlation = 0;  // This is the correlation of neighbouring rows.
};

std::vector<double> numbers_in(std::span<const std::byte> bytes, Element element) {
  return with_element(element, [&](auto zero) {
    const auto values = from_bytes<decltype(zero)>(bytes);
    return std::vector<double>(values.begin(), values.end());
  });
}

Bytes stored_as(const std::vector<double>& numbers, Element element) {
  return with_element(element, [&](auto zero) {
    using Type = decltype(zero);
    std::vector<Type> values(numbers.size());
    std::ranges::transform(numbers, values.begin(), [](double number) {
      return static_cast<Type>(std::clamp<double>(std::is_integral_v<Type> ? std::round(number) : number,
                                                  std::numeric_limits<Type>::lowest(),
                                                  std::numeric_limits<Type>::max()));
    });
    return to_bytes(values);
  });
}

std::vector<ChannelStatistics> channel_statistics(const std::vector<double>& values, size_t channels,
                                                  double largest) {
  std::vector<ChannelStatistics> all(channels);
  for (size_t channel = 0; channel < channels; ++channel) {
    std::vector<double> readings;
    for (size_t at = channel; at < values.size(); at += channels) {
      if (std::abs(values[at]) <= largest) readings.push_back(values[at]);
    }
    auto& [mean, spread, correlation] = all[channel];
    const auto count = static_cast<double>(readings.size());
    for (const double reading : readings) mean += reading / count;
    double squares = 0, products = 0;
    for (size_t i = 0; i < readings.size(); ++i) {
      squares += (readings[i] - mean) * (readings[i] - mean);
      if (i > 0) products += (readings[i] - mean) * (readings[i - 1] - mean);
    }
    const bool varies = std::ranges::adjacent_find(readings, std::not_equal_to()) != readings.end();
    spread = varies ? std::sqrt(squares / count) : kLeastRelativeSpread * std::max(std::abs(mean), 1e-3);
    if (varies) correlation = std::clamp(products / squares, -kMostCorrelation, kMostCorrelation);
  }
  return all;
}

// Counts the outputs in which an error would show. An output that is stuck at 0 or 1, or equals another,
// would hide it.
int count_unsaturated(const std::vector<double>& outputs) {
  std::set<double> distinct;
  for (const double output : outputs) {
    // NaNs differ between processors.
    if (!std::isfinite(output)) return -1;
    if (output != 0 && output != 1) distinct.insert(output);
  }
  return static_cast<int>(distinct.size());
}

}  // namespace

std::vector<Bytes> synthetic_windows(const Program& program, const std::vector<Bytes>& examples,
                                     size_t count) {
  ensure(!examples.empty(), "synthetic windows are made after some example");
  const TensorType& type = program.entry(kRunEntry).graph.inputs.at(0)->type;
  const size_t channels = type.channels();
  std::vector<std::vector<ChannelStatistics>> statistics;
  std::vector<double> rows;
  // The seed comes from the data. With a seed that anyone could repeat, the noise could be subtracted to
  // reveal each mean.
  uint64_t seed = 0;
  for (const Bytes& example : examples) {
    seed = hash_bytes(example, seed);
    std::ranges::copy(numbers_in(example, type.element), std::back_inserter(rows));
    if (type.rows() < kFewestRowsAlone && &example != &examples.back()) continue;
    statistics.push_back(channel_statistics(std::exchange(rows, {}), channels,
                                            type.element == Element::f64 ? FLT_MAX : kLargestReading));
  }

  Random random(seed);
  const double least_spread = type.element == Element::f32 || type.element == Element::f64 ? 0 : 1;
  std::vector<Bytes> windows(count);
  for (size_t i = 0; i < count; ++i) {
    const double place = static_cast<double>(i * (statistics.size() - 1)) /
                         static_cast<double>(std::max<size_t>(count - 1, 1));
    const auto &before = statistics[static_cast<size_t>(place)],
               &after = statistics[static_cast<size_t>(std::ceil(place))];
    std::vector<double> values(type.count());
    for (size_t channel = 0; channel < channels; ++channel) {
      const auto blend = [&](double ChannelStatistics::*field) {
        return std::lerp(before[channel].*field, after[channel].*field, place - std::floor(place));
      };
      const double mean = blend(&ChannelStatistics::mean),
                   correlation = blend(&ChannelStatistics::correlation),
                   spread = std::max(blend(&ChannelStatistics::spread), least_spread);
      // The noise is a first-order autoregressive process, with a variance of 1.
      double noise = random.normal();
      for (size_t at = channel; at < values.size(); at += channels) {
        values[at] = mean + spread * noise;
        noise = correlation * noise + std::sqrt(1 - correlation * correlation) * random.normal();
      }
    }
    windows[i] = stored_as(values, type.element);
  }
  return windows;
}

std::vector<Bytes> self_test_windows(const Program& program, const std::vector<Bytes>& examples) {
  struct Tried {
    Bytes window;
    std::vector<double> outputs;
    int unsaturated;
  };
  const Graph& run = program.entry(kRunEntry).graph;
  Interpreter host(compile(program));
  std::vector<Tried> tried;
  for (Bytes& window : synthetic_windows(program, examples, kSelfTestCandidates)) {
    host.call(kRunEntry, window.data());
    const std::vector<double> outputs = numbers_in(host.output(), run.outputs.at(0)->type.element);
    tried.push_back({std::move(window), outputs, count_unsaturated(outputs)});
  }
  std::ranges::stable_sort(tried, std::greater(), &Tried::unsaturated);
  const auto other = std::ranges::find_if(
      tried, [&](const Tried& next) { return next.unsaturated >= 0 && next.outputs != tried[0].outputs; });
  if (other == tried.end()) return {tried[0].window};
  return {tried[0].window, other->window};
}

}  // namespace motesmith
