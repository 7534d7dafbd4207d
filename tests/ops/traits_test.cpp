// Checks what each op claims in its OpTraits. One input value of a node is changed at a time, and only the
// results that the claims allow may change with it.
#include <gmock/gmock.h>

#include "base/random.h"
#include "compile/passes/layer_values.h"
#include "graph/lowering.h"
#include "ops/nn/sliding_window.h"
#include "ops/samples.h"

namespace motesmith {
namespace {

// The nodes of this op in the float and int8 forms of all the samples.
std::vector<Value> sampled_nodes(const Op& op) {
  static const std::vector<Value> all = [] {
    std::vector<Value> nodes;
    for (const Sample& sample : samples()) {
      const Value x = ops::input("window", floats({9, 3}));
      const Graph graph{{x}, {sample.build(x)}};
      for (const Graph& form : {graph, calibrated_on(graph, noise(27, 100))})
        std::ranges::copy(schedule(form), std::back_inserter(nodes));
    }
    return nodes;
  }();
  std::vector<Value> nodes = all;
  std::erase_if(nodes, [&](const Value& node) { return !is_op(node, op); });
  return nodes;
}

// Runs one node by itself. Each input that is not a constant gets random values.
class LoneNode {
 public:
  explicit LoneNode(const Value& node) : type_(node->type), host_(compile(alone(node))) {
    for (size_t i = 0; i < node->inputs.size(); ++i) {
      if (i > 0 && node->inputs[i]->data) continue;
      input_types_.push_back(node->in(i));
      for (double& value : inputs.emplace_back(node->in(i).count())) value = draw();
    }
  }

  double draw() { return random_.between(0, 100); }

  Numbers run() {
    std::vector<Value> stored;
    std::vector<const void*> addresses;
    for (size_t i = 0; i < inputs.size(); ++i)
      addresses.push_back(stored.emplace_back(constant_of(inputs[i], input_types_[i]))->data->bytes.data());
    host_.call(kRunEntry, addresses);
    return numbers_of(ops::constant({type_, to_bytes(host_.output())}));
  }

  std::vector<Numbers> inputs;

 private:
  static Graph alone(const Value& node) {
    Graph graph;
    std::vector<Value> inputs = node->inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (i == 0 || !inputs[i]->data) inputs[i] = graph.inputs.emplace_back(ops::input("x", node->in(i)));
    }
    graph.outputs = {with_inputs(node, inputs)};
    return graph;
  }

  TensorType type_;
  std::vector<TensorType> input_types_;
  Interpreter host_;
  Random random_{1};
};

bool claims_channels(const Node& node) {
  return node.op->traits.keeps_channels && node.in(0).channels() == node.type.channels();
}

// True if the traits let the value `from` of the first input affect the value `to` of the result.
bool may_affect(const Node& node, int from, int to) {
  const OpTraits& traits = node.op->traits;
  if (traits.element_wise && from != to) return false;
  if (claims_channels(node) && from % node.type.channels() != to % node.type.channels()) return false;
  if (traits.reach == Reach::all_rows || node.type.shape.size() < 2) return true;
  const int read = from / node.in(0).row().count(), written = to / node.type.row().count();
  if (traits.reach == Reach::same_row) return read == written;
  if (traits.reach == Reach::frames)
    return read >= written * node.integer("step") &&
           read < written * node.integer("step") + node.integer("length");
  const ms_axis_t axis = ops::geometry_of(node).rows;
  const int offset = read - (written * axis.stride - axis.pad);
  return offset >= 0 && offset <= (axis.taps - 1) * axis.dilation;
}

void expect_only_claimed_dependencies(const Value& node) {
  LoneNode lone(node);
  const Numbers before = lone.run();
  for (int from = 0; from < node->in(0).count(); ++from) {
    const double kept = std::exchange(lone.inputs[0][from], lone.draw());
    const Numbers after = lone.run();
    lone.inputs[0][from] = kept;
    for (int to = 0; to < node->type.count(); ++to)
      ASSERT_TRUE(after[to] == before[to] || may_affect(*node, from, to)) << from << " affects " << to;
  }
}

void expect_bounds_kept(const Value& node) {
  LoneNode lone(node);
  const size_t channels = node->type.channels();
  // The ranges of neighbouring channels do not overlap, so a value from the wrong channel shows.
  const auto low = [&](size_t index) { return 10.0 * static_cast<double>(index % channels % 12 + 1) - 5; };
  for (size_t i = 0; i < lone.inputs[0].size(); ++i) lone.inputs[0][i] = low(i) + std::fmod(lone.draw(), 5);
  const Numbers result = lone.run();
  for (size_t i = 0; i < result.size(); ++i) ASSERT_THAT(result[i], testing::DoubleNear(low(i) + 2, 2));
}

class EachTrait : public testing::TestWithParam<const Op*> {};

TEST_P(EachTrait, AgreesWithTheOthers) {
  const OpTraits& traits = GetParam()->traits;
  EXPECT_TRUE(!traits.element_wise || (traits.keeps_channels && traits.reach == Reach::same_row));
  EXPECT_TRUE(!(traits.broadcasts || traits.converts) || traits.element_wise);
  EXPECT_TRUE(!traits.keeps_bounds || traits.keeps_channels);
  EXPECT_EQ(traits.has_weights, traits.cost == CostClass::matrix || traits.cost == CostClass::depthwise);
}

TEST_P(EachTrait, LimitsWhichInputsAResultDependsOn) {
  const OpTraits& traits = GetParam()->traits;
  if (!traits.keeps_channels && traits.reach == Reach::all_rows) return;
  const std::vector<Value> nodes = sampled_nodes(*GetParam());
  EXPECT_FALSE(nodes.empty());
  for (const Value& node : nodes) {
    if (!claims_channels(*node) && traits.reach == Reach::all_rows) continue;
    expect_only_claimed_dependencies(node);
    if (traits.keeps_bounds) expect_bounds_kept(node);
  }
}

TEST_P(EachTrait, MatchesTheNodesTypesAndCalls) {
  const OpTraits& traits = GetParam()->traits;
  for (const Value& node : sampled_nodes(*GetParam())) {
    EXPECT_EQ(traits.has_weights, node->op->traits.has_weights);
    EXPECT_EQ(traits.reach == Reach::window, node->attributes.contains("sweeps"));
    EXPECT_TRUE(!traits.element_wise || node->type.shape == node->in(0).shape);
    EXPECT_TRUE(!traits.broadcasts || node->type.count() % node->in(1).count() == 0);
    EXPECT_TRUE(!traits.has_weights || (node->in(1).channels() == node->type.channels() &&
                                        node->in(2).shape == Shape{node->type.channels()}));
    if (!traits.is_view && !traits.is_slice) continue;
    const Value x = ops::input("x", node->in(0));
    const Routine routine = Lowering::lower({{x}, {with_inputs(node, {x})}});
    EXPECT_EQ(routine.outputs[0].buffer, routine.inputs[0].buffer);
    EXPECT_TRUE(traits.is_slice || node->type.bytes() == x->type.bytes());
  }
}

INSTANTIATE_TEST_SUITE_P(Ops, EachTrait, testing::ValuesIn(all_ops().begin(), all_ops().end()),
                         [](const auto& test) { return std::string(test.param->name); });

}  // namespace
}  // namespace motesmith
