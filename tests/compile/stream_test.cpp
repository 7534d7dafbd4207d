// A pushed result must equal `run` on the same window bit for bit, however the stream is compiled and fed.
#include <cmath>
#include <cstring>

#include "compile/cost/cost_model.h"
#include "compile/emit/c_export.h"
#include "compile/passes/passes.h"
#include "compile/stream/slide.h"
#include "compile/stream/stream_forms.h"
#include "compile/stream/time_axis.h"
#include "graphs.h"
#include "ops/nn/sliding_window.h"
#include "ops/signal/signal_ops.h"
#include "target/device.h"

namespace motesmith {
namespace {

using namespace ops;

constexpr int kStreamChannels = 3;

class RandomStreamGraph {
 public:
  explicit RandomStreamGraph(uint64_t seed) : random_(seed) {}

  Graph build() {
    const Value window = input("window", floats({random_.between(12, 80), kStreamChannels}));
    Value x = front_end(clean(window));
    for (int layers = random_.between(0, 5); layers > 0; --layers) x = layer(x);
    const Value summary = random_.below(2) == 0 ? mean(x) : flatten(x);
    const Graph graph{{window}, {dense(summary, weights({summary->type.count(), 3}), weights({3}))}};
    return random_.below(3) == 0 ? graph : calibrated_on(graph, noise(window->type.count(), 1));
  }

 private:
  Value weights(const Shape& shape) { return drawn(shape, random_.next()); }

  Value front_end(const Value& x) {
    const int rows = x->type.rows(), length = random_.between(2, 6);
    switch (random_.below(4)) {
      case 0:
        return cepstrum(log_bands(x, {8, random_.between(1, 9)}, 3, Spacing::linear, 1, 1e-6F), 3, 2);
      case 1: {
        const Value used = slice_rows(x, rows % length, rows / length * length);
        const Value frames = reshape(used, {rows / length, length, kStreamChannels});
        return concat({map_rows(frames, variance), map_rows(frames, maximum)});
      }
      case 2:
        return concat({x, magnitude(x, {0, 1, 2})});
      default:
        return x;
    }
  }

  WindowAxis axis(int rows, int taps, int most_stride, int dilation) {
    auto padding = static_cast<Padding>(random_.below(3));
    if ((taps - 1) * dilation >= rows) padding = Padding::causal;
    return window_axis(rows, taps, padding, random_.between(1, most_stride), dilation);
  }

  Value layer(const Value& x) {
    const int rows = x->type.rows(), channels = x->type.channels(), taps = random_.between(1, 4);
    const int outs = 2 * random_.between(1, 4), dilation = random_.between(1, 3);
    switch (random_.below(5)) {
      case 0:
        return depthwise(x, weights({taps, channels}), weights({channels}), {axis(rows, taps, 2, dilation)});
      case 1:
        return (random_.below(2) == 0 ? max_pool : average_pool)(x, {taps}, {axis(rows, taps, 2, 1)});
      case 2: {
        const Value branch = conv(x, weights({taps, channels, channels}), weights({channels}),
                                  {axis(rows, taps, 1, dilation)});
        return add(branch, slice_rows(x, rows - branch->type.rows(), branch->type.rows()), true);
      }
      default:
        return conv(x, weights({taps, channels, outs}), weights({outs}), {axis(rows, taps, 3, dilation)},
                    true);
    }
  }

  Random random_;
};

int window_of(const Graph& graph) { return graph.inputs[0]->type.shape[0]; }

std::vector<Bytes> run_on_each_window(const Graph& graph, int stride, const Floats& samples) {
  Interpreter host(compile(graph));
  std::vector<Bytes> results;
  const size_t step = static_cast<size_t>(stride) * kStreamChannels;
  for (size_t at = 0; at + graph.inputs[0]->type.count() <= samples.size(); at += step) {
    host.call(kRunEntry, &samples[at]);
    results.push_back(to_bytes(host.output()));
  }
  return results;
}

std::vector<Bytes> pushed(const Program& program, const Floats& samples) {
  Interpreter host(compile(program));
  std::vector<Bytes> results;
  for (size_t at = 0; at < samples.size(); at += kStreamChannels) {
    if (host.call(kPushEntry, &samples[at])) results.push_back(to_bytes(host.output()));
  }
  return results;
}

Floats stream_for(const Graph& graph, int stride, uint64_t seed) {
  return noise((2 * window_of(graph) + 6 * stride) * kStreamChannels, seed);
}

// Returns nothing if an edge of some layer would read only padding.
std::optional<Program> slid(const Graph& graph, int stride, size_t steps, int hop) try {
  const Slider slider(graph, stride);
  return with_stream_entries(with_streaming(graph, stride),
                             slider.entries(std::min(steps, slider.sliding_steps().size()), hop), hop);
} catch (const GraphError&) {
  return std::nullopt;
}

int any_divisor(Random& random, int number) {
  int divisor = random.between(1, number);
  while (number % divisor != 0) ++divisor;
  return divisor;
}

int64_t stride_work(const Program& program) {
  int64_t work = 0;
  const Executable executable = compile(program);
  for (const Routine* routine : executable.stride_routines()) {
    for (const Value& node : schedule(program.entry(routine->name).graph))
      work += node->op->traits.has_weights ? work_of(*node) : 0;
  }
  return work;
}

// Three convolutions of 16 filters and 5 taps, and a mean over time.
Graph convolutions(int rows, Padding padding) {
  const Value window = input("window", floats({rows, kStreamChannels}));
  Value x = clean(window);
  for (uint64_t layer = 0; layer < 3; ++layer)
    x = conv(x, drawn({5, x->type.channels(), 16}, layer), drawn({16}, 9),
             {window_axis(x->type.rows(), 5, padding)}, true);
  return calibrated_on({{window}, {mean(x)}}, noise(window->type.count(), 1));
}

TEST(Slide, EveryFormOfARandomGraphEqualsRun) {
  int forms = 0, savings = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const Graph graph = RandomStreamGraph(seed).build();
    const int stride = random.below(8) == 0 ? random.between(1, 120) : random.between(1, 16);
    const Floats samples = stream_for(graph, stride, seed);
    const std::vector<Bytes> expected = run_on_each_window(graph, stride, samples);
    ASSERT_EQ(pushed(with_streaming(graph, stride), samples), expected) << "seed " << seed;
    for (const int steps : {random.between(0, 7), 1000}) {
      const std::optional<Program> program = slid(graph, stride, steps, any_divisor(random, stride));
      if (!program) continue;
      ++forms;
      savings += stride_work(*program) < stride_work(with_whole_windows(with_streaming(graph, stride)));
      ASSERT_EQ(pushed(*program, samples), expected) << "seed " << seed << ", steps " << steps;
    }
  }
  EXPECT_GT(forms, 750);
  EXPECT_GT(savings, 200);
}

TEST(Slide, TheChosenFormEqualsRunWithinAnyLimitThatWholeWindowsMeet) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Graph graph = RandomStreamGraph(seed).build();
    const int stride = Random(seed).between(1, 12);
    const auto ram_of = [](const Program& program) {
      const Executable executable = compile(program);
      return executable.workspace_bytes + executable.state_bytes();
    };
    const int limit = seed % 2 == 0 ? INT_MAX : ram_of(with_streaming(optimise(graph, {0}), stride));
    const Program program = optimise_stream(with_streaming(graph, stride), {limit});
    const Floats samples = stream_for(graph, stride, seed);
    EXPECT_LE(ram_of(program), limit) << "seed " << seed;
    ASSERT_EQ(pushed(program, samples), run_on_each_window(program.entry(kRunEntry).graph, stride, samples))
        << "seed " << seed;
  }
}

TEST(Slide, EveryCoreGivesTheSameResultsForAnyBlockSize) {
  uint64_t seed = 1000;
  for (const char* board : {"nucleo-f446re", "nucleo-f746zg", "nucleo-u575zi", "rp2040", "esp32-c3"}) {
    const auto device = open_emulator(load_board(board), fs::temp_directory_path());
    for (const bool has_blocks : {false, true, true}) {
      Random random(++seed);
      const Graph graph = RandomStreamGraph(seed).build();
      const int stride = seed % 4 == 0 ? random.between(60, 120) : random.between(1, 16);
      const Program program =
          slid(graph, stride, 1000, any_divisor(random, stride)).value_or(with_streaming(graph, stride));
      const Floats samples = stream_for(graph, stride, seed);
      const Measurement seen =
          device->measure(export_c(program, {}),
                          {.stream = to_bytes(samples), .block = has_blocks ? random.between(2, 50) : 1});
      EXPECT_EQ(seen.stream_outputs, run_on_each_window(graph, stride, samples))
          << board << ", seed " << seed << seen.detail;
    }
  }
}

TEST(Slide, NothingDriftsInTenMillionSamples) {
  constexpr int kStride = 250, kChunk = 100'000;
  const Value window = input("window", floats({1000, kStreamChannels}));
  const Value means =
      map_rows(reshape(clean(window), {8, 125, kStreamChannels}), [](const Value& x) { return mean(x); });
  const Graph graph{{window}, {mean(conv(means, drawn({3, kStreamChannels, 4}, 1), drawn({4}, 2), {{}}))}};
  Interpreter stream(compile(slid(graph, kStride, 1000, 125).value()));
  Floats samples = noise(kChunk * kStreamChannels, 1, 1000);
  for (int chunk = 0; chunk < 100; ++chunk) {
    std::rotate(samples.begin(), samples.begin() + 7, samples.end());
    for (size_t at = 0; at < samples.size(); at += kStreamChannels) stream.call(kPushEntry, &samples[at]);
    ASSERT_EQ(from_bytes<float>(stream.output()),
              outputs_of(graph, Floats(samples.end() - window->type.count(), samples.end())))
        << chunk;
  }
}

TEST(Slide, UnpaddedLayersComputeEachRowOnce) {
  const Program program = optimise_stream(with_streaming(convolutions(128, Padding::valid), 16), {});
  EXPECT_EQ(stride_work(program), 16 * 5 * 16 * (kStreamChannels + 16 + 16));
}

TEST(Slide, PaddedLayersComputeOnlyTheirEdgesAgain) {
  const Program program = slid(convolutions(128, Padding::same), 16, 1000, 16).value();
  EXPECT_EQ(stride_work(program), 5 * 16 * ((16 + 4) * kStreamChannels + (16 + 8) * 16 + (16 + 12) * 16));
}

TEST(Slide, ASpectrogramKeepsNoWindowAndComputesEachFrameAsItEnds) {
  const Value window = input("window", {Element::i16, {8000, 1}});
  const Value bands = log_bands(window, {256, 160}, 16, Spacing::mel, 8000, 1e-8F);
  const Program program = optimise_stream(with_streaming({{window}, {mean(bands)}}, 800), {});
  const Executable executable = compile(program);
  EXPECT_EQ(program.hop, 160);
  EXPECT_TRUE(executable.has_window_apart());
  EXPECT_LT(executable.workspace_bytes + executable.state_bytes(), window->type.bytes() * 0.6);
}

TEST(Slide, ANanTakesTheReadingBeforeItAcrossCalls) {
  const Graph graph = convolutions(32, Padding::valid);
  Floats filled = stream_for(graph, 4, 1), gaps = filled;
  Random random(1);
  for (size_t at = kStreamChannels; at < gaps.size(); ++at) {
    if (random.below(3) != 0) continue;
    gaps[at] = NAN;
    filled[at] = filled[at - kStreamChannels];
  }
  // The first reading stands in for a NaN before it.
  gaps[0] = NAN;
  filled[0] = gaps[kStreamChannels] = filled[kStreamChannels];
  EXPECT_EQ(pushed(slid(graph, 4, 1000, 4).value(), gaps), run_on_each_window(graph, 4, filled));
}

TEST(Chunks, EqualTheWholeWindowEvenWithNans) {
  int loops = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Graph graph = RandomStreamGraph(seed).build();
    const std::optional<Graph> chunked = fit_in_chunks(graph, {});
    if (!chunked) continue;
    ++loops;
    Random random(seed);
    Floats x = noise(graph.inputs[0]->type.count(), seed);
    const int gap_rows = random.between(0, window_of(graph) + 9);
    for (int at = 0; at < std::ssize(x); ++at) {
      if (random.below(5) == 0 || (at % kStreamChannels == 1 && at < gap_rows * kStreamChannels)) x[at] = NAN;
    }
    ASSERT_EQ(outputs_of(*chunked, x), outputs_of(graph, x)) << "seed " << seed;
  }
  EXPECT_GT(loops, 50);
}

TEST(Chunks, LetAStreamFitInLessRamThanOneWindow) {
  const Value window = input("window", floats({256, kStreamChannels}));
  const Value frames = reshape(clean(window), {16, 16, kStreamChannels});
  const Graph graph{{window}, {mean(concat({map_rows(frames, variance), map_rows(frames, maximum)}))}};
  const int limit = window->type.bytes() * 2 / 3;
  const Executable executable = compile(optimise_stream(with_streaming(graph, 128), {limit}));
  EXPECT_LE(executable.workspace_bytes + executable.state_bytes(), limit);
}

TEST(Slide, NamesTheLayerThatEndsTheReuse) {
  const Value window = input("window", floats({60, kStreamChannels}));
  const Value pooled = named(max_pool(window, {7}, {{.stride = 7}}), "pool");
  EXPECT_THAT(Slider({{window}, {pooled}}, 10).obstacle(),
              testing::StartsWith("pool: its steps in time do not line up"));
  EXPECT_EQ(natural_stride({{window}, {pooled}}), 7);
  EXPECT_THAT(Slider({{window}, {named(mean(pooled), "average")}}, 14).obstacle(),
              testing::StartsWith("average: its result depends on the whole"));
}

TEST(TimeAxis, IsFoundBehindAFlatInputAndAxesOfOne) {
  const Value flat = input("input", floats({20 * kStreamChannels}));
  const auto layer = [](const Value& x, int rows) {
    const Value y = conv(reshape(x, {rows, kStreamChannels}), drawn({3, kStreamChannels, kStreamChannels}, 1),
                         drawn({kStreamChannels}, 2), {{}});
    return logistic(add(reshape(y, {1, rows - 2, kStreamChannels}), drawn({kStreamChannels}, 3)));
  };
  const Graph imported{{flat}, {layer(layer(ops::tanh(flat), 20), 18)}}, graph = with_time_first(imported);
  EXPECT_EQ(graph.inputs[0]->type.shape, (Shape{20, kStreamChannels}));
  EXPECT_EQ(Slider(graph, 1).sliding_steps().size(), 7);
  EXPECT_EQ(outputs_of(graph, noise(60, 1)), outputs_of(imported, noise(60, 1)));
}

}  // namespace
}  // namespace motesmith
