#include "ops/features/random_kernels.h"

#include "compile/passes/optimise.h"
#include "compile/stream/slide.h"
#include "graphs.h"
#include "ops/signal/signal_ops.h"

namespace motesmith {
namespace {

constexpr int kBankChannels = 3;

std::vector<ops::RandomKernel> drawn_kernels(int count, int length, Random& random) {
  std::vector<ops::RandomKernel> kernels(count);
  for (int i = 0; i < count; ++i) {
    ops::RandomKernel& kernel = kernels[i];
    // The mixes rise, so that the op keeps this order.
    kernel.mix = {12, i, random.below(2), 256 * random.between(-4095, 4095),
                  256 * random.between(-900, 900) + 2};
    kernel.dilation = random.between(1, (length - 1) / 8);
    kernel.is_padded = random.below(2) == 0;
    kernel.values[MS_KERNEL_CHOSEN] =
        static_cast<int16_t>(random.below(3) | random.between(3, 5) << 4 | random.between(6, 8) << 8);
    for (int k = 0; k < MS_KERNEL_FEATURES; ++k) {
      kernel.values[MS_KERNEL_THRESHOLDS + k] = static_cast<int16_t>(random.between(-2000, 2000));
      kernel.values[MS_KERNEL_SCALINGS + k] = 0x7F04;
    }
  }
  return kernels;
}

// MiniRocket's definition, in doubles: weights of 2 and -1, here divided by 3.
std::vector<double> kernel_outputs(const Floats& x, const ops::RandomKernel& kernel) {
  const int length = static_cast<int>(x.size()) / kBankChannels, reach = 4 * kernel.dilation;
  const auto sum_at = [&](int t) {
    double sum = 0;
    for (const int term : std::span(kernel.mix).subspan(MS_MIX_TERMS))
      sum += (term >> 8) * std::trunc(x[t * kBankChannels + (term & 255)]);
    return sum;
  };
  const auto mixed = [&](int t) {
    if (t < 0 || t >= length) return 0.0;
    const double before = kernel.mix[MS_MIX_DIFFERENCES] != 0 ? sum_at(std::max(t - 1, 0)) : 0;
    return std::clamp(std::floor((sum_at(t) - before) / 4096) - kernel.mix[MS_MIX_OFFSET], -8000.0, 8000.0);
  };
  std::vector<double> outputs;
  for (int t = kernel.is_padded ? 0 : reach; t < length - (kernel.is_padded ? 0 : reach); ++t) {
    double& output = outputs.emplace_back();
    for (int tap = 0; tap < 9; ++tap) output -= mixed(t - reach + tap * kernel.dilation) / 3;
    for (const int shift : {0, 4, 8})
      output += mixed(t - reach + (kernel.values[MS_KERNEL_CHOSEN] >> shift & 15) * kernel.dilation);
  }
  return outputs;
}

Graph bank_graph(int length, const std::vector<ops::RandomKernel>& kernels) {
  const Value x = ops::input("x", floats({length, kBankChannels}));
  return {{x}, {ops::dequantize(ops::random_kernels(ops::to_counts(x, {0, 0, 0}, {1, 1, 1}), kernels))}};
}

TEST(RandomKernels, FeaturesAreTheSharesOfOutputsAboveTheThresholds) {
  Random random(1);
  for (const int length : {9, 10, 31, 64, 257, 1100}) {
    const std::vector<ops::RandomKernel> kernels = drawn_kernels(24, length, random);
    const Floats x = noise(length * kBankChannels, length, 4000),
                 features = outputs_of(bank_graph(length, kernels), x);
    for (size_t i = 0; i < features.size(); ++i) {
      const std::vector<double> outputs = kernel_outputs(x, kernels[i / 4]);
      // The thirds are rounded down three times.
      const auto feature_at = [&](double slack) {
        const double threshold = kernels[i / 4].values[MS_KERNEL_THRESHOLDS + i % 4] + slack;
        const auto above =
            static_cast<double>(std::ranges::count_if(outputs, [&](double y) { return y > threshold; }));
        return std::min(8 * (above / static_cast<double>(outputs.size()) - 127.5 / 256), 127 / 32.0);
      };
      EXPECT_GE(features[i], feature_at(0.5) - 0.04) << length << " " << i;
      EXPECT_LE(features[i], feature_at(-3.5) + 0.01) << length << " " << i;
    }
  }
}

TEST(RandomKernels, ThoseWithNoWeightsAreNotComputedAndNoFloatIsStored) {
  Random random(2);
  Graph graph = bank_graph(64, drawn_kernels(10, 64, random));
  Floats weights(80);
  // The features 5 and 30 are those of two kernels.
  weights[10] = weights[61] = 1;
  graph.outputs = {
      ops::dense(graph.outputs[0], ops::parameter("w", Tensor::of(weights, {40, 2})), drawn({2}, 1))};
  const Floats x = noise(64 * kBankChannels, 3, 2000);
  graph = calibrated_on(graph, x);
  const Graph pruned = simplify(graph, {});
  EXPECT_EQ(outputs_of(pruned, x), outputs_of(graph, x));
  for (const Value& node : schedule(pruned)) {
    EXPECT_FALSE(is_op(node, ops::kQuantize));
    EXPECT_TRUE(!is_op(node, ops::kRandomKernels) || node->type.count() == 8);
  }
}

TEST(RandomKernels, AStreamThatKeepsItsCountsEqualsWholeWindows) {
  int streams = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const int length = random.between(40, 300), hop = random.between(1, 9),
              stride = hop * random.between(1, 5);
    const Graph graph = bank_graph(length, drawn_kernels(12, length, random));
    const Slider slider(graph, stride);
    const Executable executable = compile(with_stream_entries(
        with_streaming(graph, stride), slider.entries(slider.sliding_steps().size(), hop), hop));
    streams += is_op(slider.sliding_steps().back(), ops::kRandomKernels);
    Interpreter stream(executable);
    const Floats x = noise((2 * length + 9 * stride) * kBankChannels, seed, 4000);
    int results = 0;
    for (auto end = x.begin(); end != x.end();) {
      end += kBankChannels;
      if (!stream.call(kPushEntry, &end[-kBankChannels])) continue;
      ++results;
      ASSERT_EQ(from_bytes<float>(stream.output()),
                outputs_of(graph, Floats(end - length * kBankChannels, end)))
          << "seed " << seed << ", result " << results;
    }
    EXPECT_GE(results, 10);
  }
  EXPECT_GT(streams, 45);
}

TEST(RandomKernels, TablesThatWouldReadOutsideTheWindowAreRefused) {
  Random random(3);
  const std::vector<ops::RandomKernel> good = drawn_kernels(1, 64, random);
  std::array<std::vector<ops::RandomKernel>, 3> bad{good, good, good};
  bad[0][0].dilation = 8;
  bad[1][0].values[MS_KERNEL_CHOSEN] = 9;
  bad[2][0].mix[MS_MIX_TERMS] = 256 + kBankChannels;
  for (const auto& kernels : bad) EXPECT_THROW(bank_graph(64, kernels), GraphError);
}

TEST(ByAngle, AnOrderHasOnePeriodAtEverySpeed) {
  constexpr int kLength = 400;
  const Value x = ops::input("x", floats({kLength, 2}));
  for (const double rise : {0.0, 0.5, 1.5}) {
    Floats rows(2 * kLength);
    double angle = 0;
    for (int t = kLength - 1; t >= 0; --t) {
      rows[2 * t] = static_cast<float>(std::sin(angle));
      rows[2 * t + 1] = static_cast<float>(1000 * (1 + rise * t / kLength));
      angle -= 1e-4 * rows[2 * t + 1];
    }
    const Floats tracked = outputs_of({{x}, {ops::by_angle(x, 1, 1000)}}, rows);
    for (int t = 0; t < kLength; ++t)
      ASSERT_NEAR(tracked[2 * t], std::sin(0.1 * (t + 1 - kLength)), 0.06) << rise;
  }
}

}  // namespace
}  // namespace motesmith
