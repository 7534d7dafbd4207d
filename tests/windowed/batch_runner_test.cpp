// However windows are run, each must get the bits that the Interpreter gives it alone.
#include "windowed/batch_runner.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "compile/interpreter.h"
#include "compile/lanes/lane_interpreter.h"
#include "graphs.h"
#include "ops/signal/signal_ops.h"
#include "windowed/front_ends/front_end.h"

namespace motesmith {
namespace {

constexpr int kRunnerChannels = 6, kRunnerRows = 2000;

// The channels are noise, whole numbers with many ties, a constant, and values that are tiny, huge or signed
// zeros.
Floats awkward_readings() {
  Floats values = noise(kRunnerRows * kRunnerChannels, 1);
  for (size_t at = 0; at < values.size(); at += kRunnerChannels) {
    values[at + 1] = std::round(2 * values[at + 1]);
    values[at + 2] = 9.81F;
    values[at + 3] *= 1e-25F;
    values[at + 4] *= 3e12F;
    values[at + 5] *= at < values.size() / 2 ? 0.0F : 1e-9F;
  }
  return values;
}

// Two runs of overlapping windows, a pair, and one alone.
std::vector<Window> mixed_windows(int stride) {
  std::vector<Window> windows;
  for (const auto& [first, count] : {std::pair{0, 11}, {701, 2}, {1003, 7}, {5, 1}}) {
    for (int i = 0; i < count; ++i) windows.push_back({0, first + i * stride});
  }
  return windows;
}

// Returns how many times samples were asked for.
int expect_the_interpreters_bits(const Graph& graph, int stride, const Floats& readings) {
  const int length = graph.inputs[0]->type.rows();
  int requests = 0;
  const auto samples = [&](Window from, int more_rows) {
    ++requests;
    return to_bytes(
        std::span(readings).subspan(from.offset * kRunnerChannels, (length + more_rows) * kRunnerChannels));
  };
  const std::vector<Window> windows = mixed_windows(stride);
  Interpreter host(compile(graph));
  std::vector<Bytes> expected(graph.outputs.size());
  for (const Window& window : windows) {
    host.call(kRunEntry, samples(window, 0).data());
    for (size_t i = 0; i < expected.size(); ++i)
      std::ranges::copy(host.output(i), std::back_inserter(expected[i]));
  }
  requests = 0;
  const auto tables = BatchRunner(graph, stride).run(windows, samples);
  for (size_t i = 0; i < expected.size(); ++i) EXPECT_TRUE(to_bytes(tables.at(i)) == expected[i]) << i;
  return requests;
}

TEST(BatchRunner, GivesEverySignalFeatureItsBitsOnEveryInstructionSet) {
  const Floats readings = awkward_readings();
  const Dataset data{.channels = {"ax", "ay", "az", "gx", "gy", "gz"},
                     .rate_hz = 50,
                     .recordings = {{.samples = noise(6 * 300, 1)}},
                     .segments = {{.rows = 300, .label = 0}}};
  const auto front_end = front_ends().at(Medium::signal)({}, data, Arithmetic::floating);
  std::set<std::string> kernels;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Random random(1);
    for (int round = 0; round < 60; ++round) {
      const int length = random.between(8, 150);
      Space space;
      for (const Setting& setting : front_end->settings(length))
        space.parameters.push_back(setting.parameter);
      Point point = space.sample(random);
      if (round % 4 != 0) point["model.input"] = std::string("features");
      point = space.complete(point, random);
      // A statistic that is alone has a kernel of its own.
      const std::array alone{"features.mean", "features.energy", "features.mean_change"};
      for (auto& [name, value] : point) {
        if (round % 5 == 0 && std::holds_alternative<bool>(value)) value = false;
      }
      point[alone[round % alone.size()]] = true;
      Graph graph = front_end->build(point, length);
      if (is_op(graph.outputs[0], ops::kConcat) && round % 2 == 0) graph.outputs = graph.outputs[0]->inputs;
      SCOPED_TRACE(round);
      expect_the_interpreters_bits(graph, random.between(1, 40), readings);
      for_each_call(compile(graph).routines[0], [&](const Call& call, size_t /*step*/, auto /*counters*/) {
        kernels.insert(call.kernel);
      });
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  for (const auto& [kernel, form] : lane_kernels().computing) EXPECT_THAT(kernels, testing::Contains(kernel));
}

TEST(BatchRunner, StreamsOverlappingWindowsOnlyWhereThatSavesWork) {
  const Floats readings = noise(kRunnerRows * kRunnerChannels, 2);
  const Value window = ops::input("window", floats({256, kRunnerChannels}));
  const Value bands = ops::log_bands(window, {32, 16}, 8, ops::Spacing::linear, 1, 1e-6F);
  const Graph graph{{window}, {bands, ops::cepstrum(bands, 8, 4)}};
  const auto windows = static_cast<int>(mixed_windows(1).size());
  EXPECT_EQ(expect_the_interpreters_bits(graph, 32, readings), 5);
  // The frames of one window are not those of the next.
  EXPECT_EQ(expect_the_interpreters_bits(graph, 33, readings), windows);
}

}  // namespace
}  // namespace motesmith
