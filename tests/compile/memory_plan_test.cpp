#include "graphs.h"

namespace motesmith {
namespace {

// Branches, joins, views, loops and in-place ops over signals of one shape.
Graph random_graph(Random& random) {
  using namespace ops;
  const int rows = random.between(2, 7), channels = random.between(1, 5);
  std::vector<Value> made{input("x", floats({rows, channels}))};
  const auto any = [&] { return made[random.below(2) == 0 ? made.size() - 1 : random.below(made.size())]; };
  const auto mix = [&](const Value& x) {
    const int taps = random.between(1, 3);
    return conv(x, drawn({taps, x->type.channels(), channels}, random.next()), drawn({channels}, 1),
                {window_axis(rows, taps, Padding::same)});
  };
  const std::function<Value(const Value&, const Value&)> steps[] = {
      [](const Value& a, const Value& b) { return add(a, b); },
      [](const Value& a, const Value& b) { return subtract(a, mean(b)); },
      [&](const Value& a, const Value&) { return mix(a); },
      [&](const Value& a, const Value& b) {
        return mix(concat({a, b, a}));
      },
      [&](const Value& a, const Value& b) { return multiply(a, flatten(slice_rows(b, rows - 1, 1))); },
      [&](const Value& a, const Value& b) {
        return reshape(slice_rows(concat({flatten(a), flatten(b)}), 1, rows * channels), a->type.shape);
      },
      [&](const Value& a, const Value& b) {
        return scan({rows, mean(b), {a}, {maximum(b)}}, [](const std::vector<Value>& in) {
          return std::vector{softmax(add(in[0], in[2])), subtract(in[1], in[0])};
        });
      }};
  for (int i = random.between(1, 12); i > 0; --i) {
    const Value a = any(), b = any();
    made.push_back(steps[random.below(std::size(steps))](a, b));
  }
  return {{made[0]}, {made.back(), any()}};
}

TEST(MemoryPlan, SharingChangesNoResult) {
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    const Graph real = random_graph(random);
    const Floats x = noise(real.inputs[0]->type.count(), seed);
    for (const Graph& graph : {real, calibrated_on(real, x)}) {
      Interpreter apart(unplanned(graph));
      apart.call(kRunEntry, x.data());
      for (size_t i = 0; i < 2; ++i)
        ASSERT_EQ(to_bytes(outputs_of(graph, x, i)), to_bytes(apart.output(i))) << "seed " << seed;
    }
  }
}

TEST(MemoryPlan, AChainOfConvolutionsNeedsLittleMoreThanOneBuffer) {
  const Value x = ops::input("x", floats({200, 4}));
  Value y = x;
  for (int i = 0; i < 12; ++i) y = ops::conv(y, drawn({3, 4, 4}, i), drawn({4}, 20), {{1, 1, 1, 1}});
  EXPECT_LE(compile(Graph{{x}, {y}}).workspace_bytes, 3200 + 12 * 32);
}

TEST(MemoryPlan, AChainNeedsTwoBuffersAndElementwiseStepsOne) {
  const Value x = ops::input("x", floats({100}));
  Value layers = x, products = x;
  for (int i = 0; i < 5; ++i) {
    layers = ops::dense(layers, drawn({100, 100}, i), drawn({100}, 9));
    products = ops::multiply(products, drawn({100}, i));
  }
  EXPECT_EQ(compile(Graph{{x}, {layers}}).workspace_bytes, 800);
  EXPECT_EQ(compile(Graph{{x}, {products}}).workspace_bytes, 400);
}

}  // namespace
}  // namespace motesmith
