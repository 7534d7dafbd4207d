#include "graph/print.h"
#include "graphs.h"
#include "ops/differentiate.h"
#include "ops/nn/winograd_conv.h"
#include "train/training_plan.h"

namespace motesmith {
namespace {

// The plain convolution's results come from the device's kernels.
void expect_same_with_winograd(const Shape& input, const Shape& filter, const ops::WindowAxes& axes) {
  const Value x = ops::input("x", floats(input)), weights = drawn(filter, 1),
              bias = drawn({filter.back()}, 2);
  const Graph plain{{x}, {ops::conv(x, weights, bias, axes, true)}}, quick = ops::with_winograd(plain);
  ASSERT_NE(quick.outputs[0]->op, &ops::kConv);
  const Shape& shape = plain.outputs[0]->type.shape;
  const Value dy = ops::constant(Tensor::of(noise(floats(shape).count(), 3), shape));
  const auto with_gradients = [&](const Graph& network) {
    Graph graph{{x},
                differentiate(network.outputs, {ops::multiply(network.outputs[0], dy)}, {x, weights, bias})};
    graph.outputs.push_back(network.outputs[0]);
    return graph;
  };
  const Floats values = noise(x->type.count(), 4);
  Plan plan(with_gradients(quick), 1);
  std::ranges::copy(values, plan.input(0));
  plan.run(1);
  for (size_t i = 0; i < 4; ++i) {
    const Floats expected = outputs_of(with_gradients(plain), values, i);
    EXPECT_THAT(Floats(plan.output(i), plan.output(i) + expected.size()), is_close_to(expected, 2e-5F)) << i;
  }
}

TEST(Winograd, ALayerKeepsItsResultAndItsGradients) {
  expect_same_with_winograd({61, 16}, {5, 16, 20}, {{.dilation = 2, .before = 8}});
  expect_same_with_winograd({50, 12}, {9, 12, 24}, {{}});
  const ops::WindowAxis same{.before = 1, .after = 1};
  expect_same_with_winograd({7, 11, 12}, {3, 3, 12, 17}, {same, same});
}

TEST(Winograd, LeavesStridedAndNarrowLayersAlone) {
  const Value wide = ops::input("x", floats({64, 32})), narrow = ops::input("x", floats({64, 1}));
  for (const Graph& plain :
       {Graph{{wide}, {ops::conv(wide, drawn({5, 32, 32}, 1), drawn({32}, 2), {{.stride = 2}})}},
        Graph{{narrow}, {ops::conv(narrow, drawn({5, 1, 8}, 1), drawn({8}, 2), {{}})}}})
    EXPECT_EQ(fingerprint(ops::with_winograd(plain)), fingerprint(plain));
}

}  // namespace
}  // namespace motesmith
