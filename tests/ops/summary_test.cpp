// The shared passes against the ops that compute one feature each. tests/oracles compares both with SciPy.
#include "ops/features/summary.h"

#include <cmath>

#include "compile/emit/c_export.h"
#include "graphs.h"
#include "target/device.h"

namespace motesmith {
namespace {

constexpr int kEveryStatistic = 2 * MS_WANT_ENTROPY - 1;

// Each channel is noise, few levels with many ties, a ramp, a constant, or noise with one huge reading.
Floats varied_signal(int rows, int channels, Random& random) {
  Floats signal = noise(rows * channels, random.between(0, 1 << 20));
  for (int c = 0; c < channels; ++c) {
    const int kind = random.between(0, 4), spike = random.between(0, rows - 1);
    const float unit = std::exp2(static_cast<float>(random.between(-36, 24)));
    const float level = random.below(2) == 0 ? 0 : 20;
    for (int t = 0; t < rows; ++t) {
      float& value = signal[t * channels + c];
      if (kind == 1) value = std::round(value);
      if (kind == 2) value = static_cast<float>(spike - t);
      if (kind == 3) value = 0.3F;
      value = kind == 4 && t == spike ? -1e12F : (value + level) * unit;
    }
  }
  return signal;
}

std::vector<double> channel_of(const Floats& signal, int channels, int c) {
  std::vector<double> values;
  for (size_t at = c; at < signal.size(); at += channels) values.push_back(signal[at]);
  return values;
}

Floats crossings_of(const Floats& signal, std::span<const float> levels) {
  Floats crossings(levels.size());
  for (size_t at = levels.size(); at < signal.size(); ++at) {
    const size_t c = at % levels.size();
    if ((signal[at] > levels[c]) != (signal[at - levels.size()] > levels[c])) ++crossings[c];
  }
  return crossings;
}

TEST(Summary, OrderStatisticsAreThoseOfASortedCopy) {
  Random random(1);
  for (int round = 1; round <= 400; ++round) {
    const int rows = round <= 300 ? round : random.between(300, 3000), channels = random.between(1, 3);
    const int wanted = MS_WANT_EXTREMES | MS_WANT_LOWER_QUARTILE * random.between(0, 7);
    const Value x = ops::input("x", floats({rows, channels}));
    const Floats signal = varied_signal(rows, channels, random);
    const Floats actual = outputs_of({{x}, {ops::summary(x, wanted)}}, signal);
    for (int c = 0; c < channels; ++c) {
      std::vector<double> sorted = channel_of(signal, channels, c);
      std::ranges::sort(sorted);
      ASSERT_EQ(actual[c], sorted.front()) << rows;
      ASSERT_EQ(actual[channels + c], sorted.back()) << rows;
      for (int quarter = 1; quarter <= 3; ++quarter) {
        const int statistic = MS_WANT_LOWER_QUARTILE << (quarter - 1), place = quarter * (rows - 1);
        if ((wanted & statistic) == 0) continue;
        const auto below = static_cast<float>(sorted[place / 4]),
                   above = static_cast<float>(sorted[(place + 3) / 4]);
        ASSERT_FLOAT_EQ(actual[ops::summary_row(wanted, statistic) * channels + c],
                        below + (above - below) * (static_cast<float>(place % 4) / 4))
            << rows << " rows, quarter " << quarter;
      }
    }
  }
}

TEST(Summary, AnyChoiceOfStatisticsMatchesTheirOwnOps) {
  using namespace ops;
  Random random(2);
  for (int round = 0; round < 300; ++round) {
    const int rows = random.between(1, 150), channels = random.between(1, 9);
    const int wanted = random.between(1, kEveryStatistic);
    const Value x = input("x", floats({rows, channels}));
    const Floats signal = varied_signal(rows, channels, random);
    const Floats actual = outputs_of({{x}, {summary(x, wanted)}}, signal);
    const Floats sizes = outputs_of({{x}, {energy(x)}}, signal);
    const std::pair<int, Value> statistics[] = {{MS_WANT_MEAN, mean(x)},
                                                {MS_WANT_VARIANCE, variance(x)},
                                                {MS_WANT_ENERGY, energy(x)},
                                                {MS_WANT_MEAN_DEVIATION, mean_deviation(x)},
                                                {MS_WANT_ENTROPY, entropy(x)},
                                                {MS_WANT_MEAN_CHANGE, mean_change(x)},
                                                {MS_WANT_SKEW, standard_moment(x, 3)},
                                                {MS_WANT_KURTOSIS, standard_moment(x, 4)},
                                                {MS_WANT_ZERO_CROSSINGS, zero_crossings(x)}};
    for (const auto& [statistic, alone] : statistics) {
      if ((wanted & statistic) == 0) continue;
      // The crossings are counted about the summary's own mean, since a value may lie within its rounding.
      const Floats expected = statistic == MS_WANT_ZERO_CROSSINGS
                                  ? crossings_of(signal, {actual.data(), sizes.size()})
                                  : outputs_of({{x}, {alone}}, signal);
      for (int c = 0; c < channels; ++c) {
        float size = std::abs(expected[c]);
        if (statistic == MS_WANT_MEAN) size = std::sqrt(sizes[c] / static_cast<float>(rows));
        if (statistic >= MS_WANT_SKEW) size += 1;
        ASSERT_NEAR(actual[summary_row(wanted, statistic) * channels + c], expected[c], 1e-4F * size)
            << "round " << round << ", statistic " << statistic;
      }
    }
  }
}

TEST(Summary, AConstantHasItsOwnLevelAndNoSpread) {
  for (const int rows : {1, 7, 64, 333}) {
    const Value x = ops::input("x", floats({rows, 1}));
    for (const float level : {0.0F, -1e12F, 9.81F, 1e-20F}) {
      EXPECT_EQ(outputs_of({{x}, {ops::summary(x, kEveryStatistic & ~MS_WANT_ENERGY)}}, Floats(rows, level)),
                (Floats{level, level, level, level, level, level, 0, 0, 0, 0, 0, 0, 0}));
    }
  }
}

TEST(Periodogram, MatchesTheSpectrumAtEveryLength) {
  using namespace ops;
  Random random(3);
  for (int round = kShortestPeriodogram; round < 160; ++round) {
    const int rows = round < 140 ? round : random.between(140, 4096), channels = random.between(1, 3);
    const Value x = input("x", floats({rows, channels}));
    const Floats signal = varied_signal(rows, channels, random);
    const auto computed = [&](const Value& y) { return outputs_of({{x}, {y}}, signal); };
    const Floats expected = computed(spectrum(x)), peaks = computed(max_power(spectrum(x)));
    const Floats actual = computed(periodogram(x, mean(x))),
                 actual_peaks = computed(periodogram_peak(x, mean(x)));
    for (size_t i = 0; i < expected.size(); ++i) {
      // The error is a share of the largest amplitude, so weak bins stay far more exact than strong ones.
      const float peak = peaks[i % channels];
      ASSERT_NEAR(std::sqrt(actual[i]), std::sqrt(expected[i]), 2e-6F * std::sqrt(peak)) << rows << " " << i;
      ASSERT_NEAR(actual_peaks[i % channels], peak, 1e-5F * peak) << rows;
    }
  }
}

TEST(Summary, EveryKindOfCoreEqualsTheHostAtManyLengths) {
  using namespace ops;
  Random random(4);
  constexpr int kRows = 139, kChannels = 5;
  const Value x = input("window", floats({kRows, kChannels}));
  std::vector<Value> parts;
  for (const int rows : {1, 2, 5, 6, 8, 9, 16, 23, 33, 50, 64, 71, kRows}) {
    const Value part = slice_rows(x, 0, rows);
    for (const int wanted :
         {kEveryStatistic, random.between(1, kEveryStatistic), random.between(1, kEveryStatistic)})
      parts.push_back(flatten(summary(part, wanted)));
    parts.push_back(flatten(quartiles(fixed_signal(part))));
    if (rows < kShortestPeriodogram) continue;
    parts.push_back(centroid(spectrum(fixed_signal(part))));
    parts.push_back(flatten(periodogram(part, mean(part))));
    parts.push_back(periodogram_peak(part, mean(part)));
  }
  const Graph graph{{x}, {concat(parts)}};
  std::vector<Bytes> windows, expected;
  for (int window = 0; window < 4; ++window) {
    const Floats signal = varied_signal(kRows, kChannels, random);
    windows.push_back(to_bytes(signal));
    expected.push_back(to_bytes(outputs_of(graph, signal)));
  }
  for (const char* board : {"nucleo-f446re", "rp2040", "esp32-c3"}) {
    const Measurement seen = open_emulator(load_board(board), fs::temp_directory_path())
                                 ->measure(export_c({{{kRunEntry, graph}}}, {}), {windows});
    ASSERT_EQ(seen.outcome, Outcome::ran) << board << seen.detail;
    EXPECT_TRUE(seen.window_outputs == expected) << board;
  }
}

TEST(Quantize, RoundsAsADivisionDoesBesideEveryTie) {
  Random random(5);
  for (int round = 0; round < 200; ++round) {
    const auto scale = static_cast<float>(std::exp2(40 * random.uniform() - 30));
    const int zero = random.between(-128, 127);
    Floats values{0, 1e30F, -1e30F, 1023.9F * scale, -1024.6F * scale, -6000 * scale};
    for (int tie = -300; tie < 300; ++tie) {
      for (const double miss :
           {0.0, 1e-5, -1e-5, 1e-3 * (random.uniform() - 0.5), 2e-3 * (random.uniform() - 0.5)})
        values.push_back(static_cast<float>((tie + 0.5 + miss) * scale));
    }
    const Value x = ops::input("x", floats({static_cast<int>(values.size())}));
    Interpreter host(compile(Graph{{x}, {ops::quantize(x, {{scale}, zero})}}));
    host.call(kRunEntry, values.data());
    const auto actual = from_bytes<int8_t>(host.output());
    for (size_t i = 0; i < values.size(); ++i) {
      const float expected = std::round(values[i] / scale) + static_cast<float>(zero);
      ASSERT_EQ(actual[i], std::clamp(expected, -128.0F, 127.0F)) << values[i] << " / " << scale;
    }
  }
}

}  // namespace
}  // namespace motesmith
