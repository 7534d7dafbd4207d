// What every op must do. An op's samples are in samples.h.
#include <numeric>
#include <set>

#include "compile/emit/c_export.h"
#include "graph/print.h"
#include "graph/program_file.h"
#include "ops/differentiate.h"
#include "ops/registry.h"
#include "ops/stateful.h"
#include "target/device.h"
#include "train/training_plan.h"

namespace motesmith {
namespace {

const Floats kSignal = noise(27, 100);

Graph graph_of(const Sample& sample) {
  const Value x = ops::input("window", floats({9, 3}));
  return {{x}, {sample.build(x)}};
}

std::vector<Value> leaves_of(const Graph& graph) {
  std::vector<Value> leaves = schedule(graph);
  std::erase_if(leaves,
                [](const Value& v) { return v->op->role != Role::input && v->op->role != Role::parameter; });
  return leaves;
}

bool is_differentiable(const Graph& graph) {
  return std::ranges::all_of(schedule(graph),
                             [](const Value& v) { return v->inputs.empty() || v->op->gradient; });
}

// Of the output's inner product with a fixed direction: every leaf's gradient, end to end.
Floats direction_for(const Graph& graph) { return noise(graph.outputs[0]->type.count(), 101); }
Graph gradient_of(const Graph& graph) {
  const Value seed = ops::constant(Tensor::of(direction_for(graph), graph.outputs[0]->type.shape));
  std::vector<Value> parts = differentiate(graph.outputs, {seed}, leaves_of(graph));
  for (Value& part : parts) part = ops::flatten(part);
  return {graph.inputs, {ops::concat(parts)}};
}

std::vector<Graph> float_forms(const Sample& sample) {
  const Graph graph = graph_of(sample);
  return is_differentiable(graph) ? std::vector{graph, gradient_of(graph)} : std::vector{graph};
}

// The float, gradient and int8 forms side by side, so that one image runs them all.
Program program_of(const Sample& sample) {
  const Graph graph = graph_of(sample);
  std::vector<Value> parts{ops::flatten(calibrated_on(graph, kSignal).outputs[0])};
  for (const Graph& form : float_forms(sample))
    parts.push_back(ops::flatten(outputs_for(form, graph.inputs)[0]));
  return with_streaming({graph.inputs, {ops::concat(parts)}}, 2);
}

void add_ops(const Graph& graph, std::set<std::string_view>& names) {
  for (const Value& node : schedule(graph)) {
    names.insert(node->op->name);
    if (node->body) add_ops(*node->body, names);
  }
}

TEST(Registry, EveryOpHasASample) {
  std::set<std::string_view> used;
  for (const Sample& sample : samples()) {
    for (const Entry& entry : program_of(sample).entries) add_ops(entry.graph, used);
  }
  for (const Entry& entry : stateful_program().entries) add_ops(entry.graph, used);
  for (const Op* op : all_ops()) EXPECT_THAT(used, testing::Contains(op->name));
  EXPECT_EQ(used.size(), all_ops().size());
}

class EachOp : public testing::TestWithParam<Sample> {};
class EachDifferentiableOp : public EachOp {};

TEST_P(EachDifferentiableOp, GradientMatchesFiniteDifferences) {
  const Graph graph = graph_of(GetParam());
  const Floats direction = direction_for(graph);
  const auto nudged = [&](const Value& leaf, int index, float step) {
    Floats values = leaf->data ? from_bytes<float>(leaf->data->bytes) : kSignal;
    values[index] += step;
    const Value changed = ops::constant(Tensor::of(values, leaf->type.shape));
    const Floats y = outputs_of({graph.inputs, substitute(graph, {{leaf, changed}}).outputs}, kSignal);
    return std::inner_product(y.begin(), y.end(), direction.begin(), 0.0);
  };
  constexpr float kStep = 1e-3F;
  Floats expected;
  for (const Value& leaf : leaves_of(graph)) {
    for (int i = 0; i < leaf->type.count(); ++i)
      expected.push_back(
          static_cast<float>((nudged(leaf, i, kStep) - nudged(leaf, i, -kStep)) / (2 * kStep)));
  }
  EXPECT_THAT(outputs_of(gradient_of(graph), kSignal), is_close_to(expected, 2e-3F));
}

TEST_P(EachOp, TrainerMatchesTheDeviceKernels) {
  for (const Graph& form : float_forms(GetParam())) {
    const auto is_float = [](const Value& node) { return node->type.element == Element::f32; };
    if (!std::ranges::all_of(schedule(form), is_float)) {
      EXPECT_THROW(Plan(form, 3), GraphError);
      continue;
    }
    // On the device, a batch is one example.
    const auto mixes_examples = [](const Value& node) { return is_op(node, ops::kMoments); };
    Plan plan(form, std::ranges::any_of(schedule(form), mixes_examples) ? 1 : 3);
    const Floats inputs = noise(27 * plan.examples(), 102);
    std::ranges::copy(inputs, plan.input(0));
    plan.run(plan.examples());
    for (int i = 0, count = form.outputs[0]->type.count(); i < plan.examples(); ++i) {
      const Floats expected = outputs_of(form, Floats(&inputs[i * 27], &inputs[i * 27] + 27));
      EXPECT_THAT(Floats(plan.output(0) + i * count, plan.output(0) + (i + 1) * count),
                  is_close_to(expected, 1e-5F));
    }
  }
}

TEST(WindowAxes, FastStepsMatchTheDeviceKernelsOnRandomGeometry) {
  Random random(5);
  for (int round = 0; round < 200; ++round) {
    const bool is_3x3 = round >= 150;  // Such a depthwise layer has kernels of its own.
    Shape shape, weights;
    ops::WindowAxes window_axes;
    for (int axis = is_3x3 ? 2 : random.between(1, 2); axis > 0; --axis) {
      const int taps = weights.emplace_back(is_3x3 ? 3 : random.between(1, 4));
      const ops::WindowAxis& window_axis = window_axes.emplace_back(
          ops::WindowAxis{is_3x3 ? 1 : random.between(1, 3), is_3x3 ? 1 : random.between(1, 2),
                          random.between(0, 3), random.between(0, 3)});
      shape.push_back(
          std::max((taps - 1) * window_axis.dilation + 1 - window_axis.before - window_axis.after, 1) +
          random.between(0, 10));
    }
    const bool by_channel = is_3x3 || random.below(2) == 0;
    const int ins = shape.emplace_back(random.between(1, 20)),
              outs = by_channel ? ins : random.between(1, 35);
    if (!by_channel) weights.push_back(ins);
    weights.push_back(outs);
    const Value x = ops::input("x", floats(shape));
    const Graph layer{{x},
                      {(by_channel ? ops::depthwise : ops::conv)(x, drawn(weights, 1), drawn({outs}, 2),
                                                                 window_axes, false, {})}};
    const Floats input = noise(x->type.count(), round);
    for (const Graph& form : {layer, gradient_of(layer)}) {
      Plan plan(form, 1);
      std::ranges::copy(input, plan.input(0));
      plan.run(1);
      const Floats fast(plan.output(0), plan.output(0) + form.outputs[0]->type.count()),
          plain = outputs_of(form, input);
      const float tolerance = 1e-5F * largest_magnitude(plain);
      ASSERT_TRUE(
          std::ranges::equal(fast, plain, [&](float a, float b) { return std::abs(a - b) <= tolerance; }))
          << "round " << round;
    }
  }
}

TEST_P(EachOp, Int8IsCloseToFloat) {
  const Graph graph = graph_of(GetParam());
  EXPECT_THAT(outputs_of(calibrated_on(graph, kSignal), kSignal),
              is_close_to(outputs_of(graph, kSignal), 0.03F));
}

TEST_P(EachOp, SurvivesSavingAndLoading) {
  const Program program = program_of(GetParam());
  const Program loaded = load_program(save_program(program), find_op, "file");
  EXPECT_EQ(to_string(loaded), to_string(program));
  EXPECT_EQ(outputs_of(loaded.entry(kRunEntry).graph, kSignal),
            outputs_of(program.entry(kRunEntry).graph, kSignal));
}

void expect_device_equals_host(Device& device, const Sample& sample) {
  const Program program = program_of(sample);
  const Bytes window = to_bytes(kSignal);
  const Measurement seen =
      device.measure(export_c(program, {.labels = {"a"}, .stride = 2}), {{window}, window});
  ASSERT_EQ(seen.outcome, Outcome::ran) << seen.detail;
  const std::vector<Bytes> expected{to_bytes(outputs_of(program.entry(kRunEntry).graph, kSignal))};
  EXPECT_EQ(seen.window_outputs, expected);
  EXPECT_EQ(seen.stream_outputs, expected);
}

TEST_P(EachOp, DeviceEqualsHostBitForBit) {
  static const auto device = open_emulator(load_board("nucleo-f446re"), fs::temp_directory_path());
  expect_device_equals_host(*device, GetParam());
}

TEST(FixedPointOps, EqualTheHostOnCoresWithNoFpu) {
  for (const char* board : {"rp2040", "esp32-c3"}) {
    const auto device = open_emulator(load_board(board), fs::temp_directory_path());
    for (const Sample& sample : samples()) {
      SCOPED_TRACE(std::string(sample.name) + " on " + board);
      const std::string_view name = sample.name;
      if (name.starts_with("fixed_") || name == "fast_cell_sparse" || name == "fast_cell_low_rank")
        expect_device_equals_host(*device, sample);
    }
  }
}

TEST(StatefulOps, SurviveSavingAndEqualTheHostOnEveryKindOfCore) {
  const Program program = load_program(save_program(stateful_program()), find_op, "file");
  EXPECT_EQ(to_string(program), to_string(stateful_program()));
  const Floats stream = noise(3 * 90, 103);
  Interpreter host(compile(program));
  std::vector<Bytes> expected;
  for (size_t at = 0; at < stream.size(); at += 3) {
    if (host.call(kPushEntry, &stream[at])) expected.push_back(to_bytes(host.output()));
  }
  ASSERT_EQ(expected.size(), 41);
  for (const char* board : {"nucleo-f746zg", "rp2040", "esp32-c3"}) {
    const Measurement seen = open_emulator(load_board(board), fs::temp_directory_path())
                                 ->measure(export_c(program, {.stride = 2}), {.stream = to_bytes(stream)});
    EXPECT_EQ(seen.stream_outputs, expected) << board << seen.detail;
  }
}

std::vector<Sample> differentiable_samples() {
  std::vector<Sample> chosen = samples();
  std::erase_if(chosen, [](const Sample& sample) { return !is_differentiable(graph_of(sample)); });
  return chosen;
}

const auto kSampleName = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Ops, EachOp, testing::ValuesIn(samples()), kSampleName);
INSTANTIATE_TEST_SUITE_P(Ops, EachDifferentiableOp, testing::ValuesIn(differentiable_samples()), kSampleName);

}  // namespace
}  // namespace motesmith
