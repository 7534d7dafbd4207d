#include "compile/passes/passes.h"

#include <cfloat>
#include <set>

#include "compile/memory/footprint.h"
#include "compile/passes/optimise.h"
#include "graph/op.h"
#include "int8_layers.h"

namespace motesmith {
namespace {

using namespace ops;
using Names = std::vector<std::string_view>;

Names steps_of(const Graph& graph) {
  Names names;
  for (const Value& node : schedule(graph)) {
    if (!node->inputs.empty()) names.push_back(node->op->name);
  }
  return names;
}

Value keeping_shape(Random& random, const Value& x, bool is_depthwise, int outs) {
  const Shape taps(x->type.shape.size() - 1, 3);
  return random_layer(random, x, is_depthwise, outs, taps, WindowAxes(taps.size(), {1, 1, 1, 1}));
}

// Expands, filters and projects, as MobileNetV2 does.
Value bottleneck(Random& random, const Value& x) {
  const size_t axes = x->type.shape.size() - 1;
  const auto mix = [&](const Value& in, int outs) {
    return random_layer(random, in, false, outs, Shape(axes, 1), WindowAxes(axes));
  };
  const Value wide = mix(x, 6 * x->type.channels());
  return add(x, mix(keeping_shape(random, wide, true, wide->type.channels()), x->type.channels()), false,
             random_quantization(random));
}

Graph random_network(Random& random) {
  const Value input = random_int8_input(random);
  const size_t axes = input->type.shape.size() - 1;
  const std::function<Value(const Value&)> steps[] = {
      [&](const Value& x) { return random_layer(random, x); },
      [&](const Value& x) { return random_layer(random, random_layer(random, x)); },
      [&](const Value& x) { return bottleneck(random, x); },
      [&](const Value& x) {
        return clamp(x, random.below(2) == 0 ? -128 : x->type.quantization.zero_point,
                     127 - 50 * random.below(2));
      },
      [&](const Value& x) {
        return lookup(x, {{Element::i8, {256}, random_quantization(random)}, random_bytes(random, 256)});
      },
      [&](const Value& x) {
        std::vector<int> margin(axes + 1, 1);
        margin.back() = 0;
        const Value padded =
            pad(x, margin, margin, random.below(2) == 0 ? -128 : x->type.quantization.zero_point);
        return random.below(2) == 0 ? random_layer(random, padded)
                                    : max_pool(padded, Shape(axes, 3), WindowAxes(axes, {2}));
      },
      [&](const Value& x) {
        return average_pool(x, Shape(axes, 2), WindowAxes(axes, {random.between(1, 2), 1, 0, 1}));
      },
      [&](const Value& x) {
        const Value a = keeping_shape(random, x, false, 5), b = keeping_shape(random, x, false, 5);
        return random.below(2) == 0 ? subtract(a, b, random_quantization(random))
                                    : concat({a, relabel(b, a->type.quantization)});
      }};
  Value x = input;
  for (int i = random.between(1, 5); i > 0; --i) x = steps[random.below(std::size(steps))](x);
  return {{input}, {x}};
}

TEST(Passes, ChangeNoBitOfAnInt8Network) {
  std::set<std::string> effective;
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Graph graph = random_network(random);
    const Bytes input = random_bytes(random, graph.inputs[0]->type.count());
    Interpreter apart(unplanned(graph));
    apart.call(kRunEntry, input.data());
    int64_t work = count_work(graph);
    const auto check = [&](std::string_view pass, const Graph& result) {
      ASSERT_TRUE(bytes_from(result, input) == to_bytes(apart.output())) << pass << ", seed " << seed;
      if (count_work(result) != work) effective.emplace(pass);
      work = count_work(result);
    };
    optimise(graph, {seed % 3 == 0 ? workspace_of(with_least_scratch(graph)) * 2 / 3 : INT_MAX, check});
  }
  EXPECT_THAT(effective, testing::IsSupersetOf(
                             {"fold_padding", "fold_activations", "remove_dead_channels", "fuse_in_bands"}));
}

// Marks each byte with the buffer that was last written there, and finds any that a step then reads wrongly.
TEST(MemoryPlan, NoStepReadsWhatAnotherBufferHasReplaced) {
  int overlaps = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Graph graph = random_network(random);
    // A concatenation's parts may be written in place, and so have no one owner. The test above covers them.
    if (std::ranges::count(steps_of(graph), "concat") > 0) continue;
    const Executable executable = compile(graph);
    const Routine& routine = executable.routines[0];
    std::vector<int> owners(executable.workspace_bytes, -1);
    const auto bytes_of_buffer = [&](int buffer) {
      EXPECT_LE(routine.buffers[buffer].offset + routine.buffers[buffer].type.bytes(),
                executable.workspace_bytes);
      return std::span(owners).subspan(routine.buffers[buffer].offset, routine.buffers[buffer].type.bytes());
    };
    std::set<int> written{routine.inputs[0].buffer};
    std::ranges::fill(bytes_of_buffer(routine.inputs[0].buffer), routine.inputs[0].buffer);
    for (const Step& step : routine.steps) {
      const auto* call = std::get_if<Call>(&step.action);
      if (!call) continue;
      std::vector<int> read, fresh;
      for (const Argument& argument : call->arguments) {
        const auto* pointer = std::get_if<Pointer>(&argument);
        if (!pointer || routine.buffers[pointer->place.buffer].memory != Memory::workspace) continue;
        (written.contains(pointer->place.buffer) ? read : fresh).push_back(pointer->place.buffer);
      }
      const auto is_whole = [&](int buffer) {
        return std::ranges::all_of(bytes_of_buffer(buffer), [&](int owner) { return owner == buffer; });
      };
      ASSERT_TRUE(std::ranges::all_of(read, is_whole)) << "seed " << seed;
      for (const int buffer : fresh)
        std::ranges::fill(bytes_of_buffer(buffer), *written.insert(buffer).first);
      ASSERT_TRUE(std::ranges::all_of(fresh, is_whole)) << "seed " << seed;
      if (std::ranges::all_of(read, is_whole)) continue;
      ASSERT_TRUE(step.overlap || !step.overlays.empty()) << "seed " << seed;
      ++overlaps;
    }
  }
  EXPECT_GT(overlaps, 300);
}

TEST(Passes, FoldAFloatLayersPaddingNormalisationAndRelu) {
  const Value x = input("x", floats({7, 5, 3}));
  const Value layer = conv(pad(x, {1, 0, 0}, {2, 1, 0}, 0), drawn({3, 2, 3, 4}, 1), drawn({4}, 2), {{2}, {}});
  const Value gains = multiply(drawn({4}, 3), drawn({1}, 4));
  const Graph graph{
      {x}, {clamp(add(multiply(subtract(layer, drawn({4}, 5)), gains), drawn({4}, 6)), 0, INFINITY)}};
  EXPECT_EQ(steps_of(optimise(graph)), Names{"conv"});
  EXPECT_THAT(outputs_of(optimise(graph), noise(105, 7)),
              is_close_to(outputs_of(graph, noise(105, 7)), 1e-5F));
}

TEST(Passes, JoinRearrangementsWhereOneCanDoTheWork) {
  const Value x = input("x", floats({4, 6})), turned = rearrange(x, {6, 4}, {1, 6});
  const std::pair<Value, Names> cases[] = {
      {rearrange(ops::tanh(reshape(turned, {6, 1, 4})), {4, 6}, {1, 4}), {"tanh"}},
      {rearrange(turned, {3, 2}, {-8, 1}, 21), {"rearrange"}},
      {rearrange(turned, {7}, {3}), {"rearrange", "rearrange"}}};
  for (const auto& [output, steps] : cases) {
    const Graph graph{{x}, {output}};
    EXPECT_EQ(steps_of(optimise(graph)), steps);
    EXPECT_EQ(outputs_of(optimise(graph), noise(24, 1)), outputs_of(graph, noise(24, 1)));
  }
}

TEST(Passes, LeaveALayerAloneThatTwoStepsRead) {
  const Value x = input("x", floats({4})), layer = dense(x, drawn({4, 4}, 1), drawn({4}, 2));
  const Graph graph{
      {x}, {subtract(clamp(clamp(layer, -FLT_MAX, FLT_MAX), 0, FLT_MAX), multiply(layer, drawn({4}, 3)))}};
  EXPECT_EQ(steps_of(optimise(graph)), (Names{"dense", "clamp", "multiply", "subtract"}));
}

TEST(Passes, RemoveAllZeroAndUnreadFilters) {
  const Value x = input("x", floats({2}));
  const Value hidden = dense(x, constant(Tensor::of<float>({1, 0, 2, 3, 0, 4}, {2, 3})),
                             constant(Tensor::of<float>({0, 5, 0})), true);
  const Graph graph =
      optimise({{x}, {dense(hidden, constant(Tensor::of<float>({1, 10, 0}, {3, 1})), zeros({1}))}});
  EXPECT_EQ(graph.outputs[0]->in(0).shape, Shape{1});
  EXPECT_EQ(outputs_of(graph, {1, 1}), Floats{54});
}

TEST(Passes, RunTheBranchWithTheLargerPeakFirst) {
  const Value x = input("x", floats({1}));
  const auto layer = [](const Value& in, int outs) {
    return dense(in, drawn({in->type.count(), outs}, 1), drawn({outs}, 2));
  };
  const Graph graph{{x}, {multiply(layer(x, 100), layer(layer(x, 150), 1))}};
  EXPECT_GE(workspace_of(graph), 1000);
  EXPECT_LE(workspace_of(order_steps(graph)), 616);
}

TEST(Passes, FuseLayersOnlyWhereThatIsWhatMakesThemFit) {
  Random random(5);
  const Value x = input("x", {Element::i8, {32, 32, 8}, random_quantization(random)});
  const Graph graph{{x}, {bottleneck(random, bottleneck(random, x))}};
  const Graph roomy = optimise(graph), tight = optimise(graph, {32'000});
  EXPECT_THAT(steps_of(roomy), testing::Not(testing::Contains("concat")));
  EXPECT_GT(workspace_of(with_least_scratch(roomy)), 40'000);
  EXPECT_LE(workspace_of(tight), 32'000);
  EXPECT_LT(count_work(tight), count_work(roomy) * 3 / 2);
  const Bytes image = random_bytes(random, x->type.count());
  EXPECT_TRUE(bytes_from(tight, image) == bytes_from(graph, image));
}

TEST(Passes, SpendLessScratchMemoryOnACoreThatGainsLessFromIt) {
  Random random(7);
  const Value x = input("x", {Element::i8, {12, 12, 48}, random_quantization(random)});
  const Graph graph{{x}, {random_layer(random, x, false, 48, Shape(2, 1), WindowAxes(2))}};
  const Graph with_dsp = optimise(graph), plain = optimise(graph, {.target = {.has_dsp = false}});
  EXPECT_LT(workspace_of(plain), workspace_of(with_dsp));
  const Bytes image = random_bytes(random, x->type.count());
  EXPECT_TRUE(bytes_from(plain, image) == bytes_from(with_dsp, image));
}

TEST(Passes, TheLeastSizeFoundIsReachedUnderAnyLimitThatAllowsIt) {
  Random random(6);
  const Value x = input("x", {Element::i8, {24, 24, 4}, random_quantization(random)});
  const Graph graph{{x}, {bottleneck(random, bottleneck(random, bottleneck(random, x)))}};
  const int least = workspace_of(optimise(graph, {0}));
  EXPECT_LT(least, workspace_of(optimise(graph)) / 2);
  for (int limit = least; limit < 3 * least; limit += least / 3)
    EXPECT_LE(workspace_of(optimise(graph, {limit})), limit);
}

}  // namespace
}  // namespace motesmith
