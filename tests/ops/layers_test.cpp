// The int8 layers' packing, strips and assembly, against the definition of a convolution.
#include "compile/emit/c_export.h"
#include "int8_layers.h"
#include "ops/nn/weighted_layer.h"
#include "target/device.h"

namespace motesmith {
namespace {

Bytes by_definition(const Node& layer, const Bytes& input) {
  const ms_conv_t conv = ops::geometry_of(layer);
  const auto weights = layer.inputs[1]->data->values<int8_t>();
  const Quantization &in = layer.in(0).quantization, &out = layer.type.quantization;
  const bool is_depthwise = layer.op == &ops::kDepthwise;
  const int reads = is_depthwise ? 1 : conv.ins;
  Bytes result;
  for (int i = 0; i < layer.type.count(); ++i) {
    const int filter = i % conv.outs, pixel = i / conv.outs;
    int sum = layer.inputs[2]->data->values<int32_t>()[filter];
    for (int k = 0; k < layer.in(1).rows(); ++k) {
      const int tap = k / reads, channel = is_depthwise ? filter * conv.ins / conv.outs : k % reads;
      const int row = pixel / conv.columns.out * conv.rows.stride - conv.rows.pad +
                      tap / conv.columns.taps * conv.rows.dilation;
      const int column = pixel % conv.columns.out * conv.columns.stride - conv.columns.pad +
                         tap % conv.columns.taps * conv.columns.dilation;
      if (row < 0 || row >= conv.rows.in || column < 0 || column >= conv.columns.in) continue;
      const auto x = static_cast<int8_t>(input[(row * conv.columns.in + column) * conv.ins + channel]);
      sum += (x - in.zero_point) * weights[k * conv.outs + filter];
    }
    const auto [mantissa, shift] =
        Multiplier::of(double{in.scale()} * layer.in(1).quantization.scales[filter] / out.scale());
    result.push_back(static_cast<std::byte>(
        std::clamp(ms_rescale(sum, mantissa, shift) + out.zero_point, lowest_output(layer), 127)));
  }
  return result;
}

Value with_any_strip(Random& random, const Value& layer) {
  return with_attribute(layer, "strip", std::array{0, 2, 6, 16, 64}[random.below(5)]);
}

TEST(Int8Layers, EqualTheirDefinitionOnTheHost) {
  for (int seed = 0; seed < 1500; ++seed) {
    Random random(seed);
    const Value x = random_int8_input(random), layer = with_any_strip(random, random_layer(random, x));
    const Bytes input = random_bytes(random, x->type.count());
    ASSERT_EQ(bytes_from({{x}, {layer}}, input), by_definition(*layer, input)) << "seed " << seed;
  }
}

TEST(Int8Layers, ANearlyDeadFilterKeepsItsOneStepAndTheQuickKernel) {
  const Value x = ops::input("x", {Element::i8, {256, 1}, {{1}, -7}});
  Bytes input(256);
  for (int i = 0; i < 256; ++i) input[i] = static_cast<std::byte>(i);
  for (const double level : {-3.5, -0.5, 0.5, 20.5}) {
    const auto bias = static_cast<int32_t>(level / 2e-8F);
    const Value layer = ops::conv(x, ops::constant(Tensor::of<int8_t>({1}, {1, 1, 1}, {{2e-8F}})),
                                  ops::constant(Tensor::of<int32_t>({bias})), {{}}, false, {{1}, 9});
    const Bytes expected = by_definition(*layer, input);
    EXPECT_NE(expected[127], expected[128]);
    EXPECT_TRUE(ops::Filters(*layer).requantizes_quickly);
    EXPECT_EQ(bytes_from({{x}, {layer}}, input), expected);
  }
}

class EachCore : public testing::TestWithParam<const char*> {};

TEST_P(EachCore, Int8LayersEqualTheirDefinition) {
  Random random(7);
  const Value all = ops::input("window", {Element::i8, {6000}, {{1}}});
  Bytes input = random_bytes(random, 6000), expected;
  std::fill_n(input.begin() + 4000, 2000, std::byte{0x80});
  std::vector<Value> parts;
  const auto add = [&](const TensorType& type, int first, const std::function<Value(const Value&)>& build) {
    const Value x = ops::reshape(ops::slice_rows(all, first, type.count()), type.shape);
    const Value layer = build(ops::relabel(x, type.quantization));
    std::ranges::copy(by_definition(*layer, {input.begin() + first, input.end()}),
                      std::back_inserter(expected));
    parts.push_back(ops::relabel(ops::flatten(layer), {{1}}));
  };
  for (int i = 0; i < 120; ++i) {
    add(random_int8_input(random)->type, i,
        [&](const Value& x) { return with_any_strip(random, random_layer(random, x)); });
  }
  // Dense layers that enter the unrolled loop at each step, and sums too large to share 32 bits with their
  // pair's.
  for (const int ins : {1, 4, 9, 14, 19, 20, 27, 32, 513, 2000}) {
    add({Element::i8, {1, ins}, {{1}, 3}}, ins,
        [&](const Value& x) { return random_layer(random, x, false, 37, {1}, {{}}); });
  }
  for (const int rows : {1, 2}) {
    add({Element::i8, {rows, 1000}, {{1}}}, 4000, [](const Value& x) {
      const Tensor weights = Tensor::of(std::vector<int8_t>(2000, -127), {1, 1000, 2}, {{4e-6F, 5e-6F}});
      return ops::conv(x, ops::constant(weights), ops::constant(Tensor::of<int32_t>({0, 0})), {{}}, false,
                       {{1}});
    });
  }
  const Graph graph{{all}, {ops::concat(parts)}};
  const Measurement seen = open_emulator(load_board(GetParam()), fs::temp_directory_path())
                               ->measure(export_c({{{kRunEntry, graph}}}, {}), {{input}});
  ASSERT_EQ(seen.outcome, Outcome::ran) << seen.detail;
  EXPECT_TRUE(seen.window_outputs.at(0) == expected);
  EXPECT_TRUE(bytes_from(graph, input) == expected);
}

int value_at(const Bytes& bytes, int index) { return static_cast<int8_t>(bytes[index]); }

// Each of these appends a node's results by TFLite Micro's definition.
void add_max_pool(const Node& node, const Bytes& input, std::vector<int8_t>& results) {
  const ms_conv_t pool = ops::geometry_of(node);
  for (int i = 0; i < node.type.count(); ++i) {
    int most = -128;
    for (int tap = 0; tap < pool.rows.taps * pool.columns.taps; ++tap) {
      if (const int pixel = ms_pixel_read(&pool, i / pool.ins, tap); pixel >= 0)
        most = std::max(most, value_at(input, pixel * pool.ins + i % pool.ins));
    }
    results.push_back(static_cast<int8_t>(most));
  }
}

void add_sums(const Node& node, int sign, const Bytes& a, const Bytes& b, std::vector<int8_t>& results) {
  const double common = 2.0 * std::max(node.in(0).quantization.scale(), node.in(1).quantization.scale());
  const auto times = [](int x, double factor) {
    const auto [mantissa, shift] = Multiplier::of(factor);
    return ms_rescale(x, mantissa, shift);
  };
  const auto term = [&](int x, const Quantization& in) {
    return times((x - in.zero_point) * (1 << 20), in.scale() / common);
  };
  const Quantization& out = node.type.quantization;
  for (int i = 0; i < node.type.count(); ++i) {
    const int sum = term(value_at(a, i), node.in(0).quantization) +
                    sign * term(value_at(b, i % node.in(1).count()), node.in(1).quantization);
    results.push_back(ms_saturate(times(sum, common / (0x1p20 * out.scale())) + out.zero_point));
  }
}

// This needs a number of rows that is a power of two, whose reciprocal is exact.
void add_means(const TensorType& type, const Bytes& input, std::vector<int8_t>& results) {
  for (int c = 0; c < type.channels(); ++c) {
    int sum = 0;
    for (int t = 0; t < type.rows(); ++t) sum += value_at(input, t * type.channels() + c);
    const auto [mantissa, shift] = Multiplier::of(1.0 / type.rows());
    results.push_back(ms_saturate(ms_rescale(sum, mantissa, shift)));
  }
}

TEST_P(EachCore, Int8PoolsSumsAndMeansEqualTheirDefinition) {
  Random random(8);
  const Value all = ops::input("window", {Element::i8, {2000}, {{1}}});
  const Bytes input = random_bytes(random, 2000);
  const auto part = [&](int first, const Shape& shape, const Quantization& quantization) {
    const Value values = ops::slice_rows(all, first, TensorType{Element::i8, shape}.count());
    return ops::relabel(ops::reshape(values, shape), quantization);
  };
  std::vector<Value> nodes;
  std::vector<int8_t> expected;
  for (int i = 0; i < 40; ++i) {
    const Bytes a(input.begin() + i, input.end()), b(input.begin() + 1000, input.end());
    const int channels = i % 20 + 1, down = random.between(1, 3), across = random.between(1, 3);
    const Value x =
        part(i, {random.between(3, 6), random.between(3, 4), channels}, random_quantization(random));
    const auto axis = [&](int taps) {
      return ops::WindowAxis{random.between(1, 3), 1, random.between(0, taps - 1),
                             random.between(0, taps - 1)};
    };
    add_max_pool(*nodes.emplace_back(ops::max_pool(x, {down, across}, {axis(down), axis(across)})), a,
                 expected);

    const Value y = part(1000, i % 3 == 0 ? Shape{channels} : x->type.shape,
                         i % 5 == 0 ? x->type.quantization : random_quantization(random));
    const Quantization sum{{1.3F * std::max(x->type.quantization.scale(), y->type.quantization.scale())}, i};
    nodes.push_back(i % 2 == 0 ? ops::add(x, y, false, sum) : ops::subtract(x, y, sum));
    add_sums(*nodes.back(), i % 2 == 0 ? 1 : -1, a, b, expected);

    const Value rows = part(i, {4 << i % 3 * 2, channels}, {{1}});
    nodes.push_back(ops::mean(rows, {{1}}));
    add_means(rows->type, a, expected);
  }
  for (Value& node : nodes) node = ops::relabel(ops::flatten(node), {{1}});
  const Graph graph{{all}, {ops::concat(nodes)}};
  const Measurement seen = open_emulator(load_board(GetParam()), fs::temp_directory_path())
                               ->measure(export_c({{{kRunEntry, graph}}}, {}), {{input}});
  ASSERT_EQ(seen.outcome, Outcome::ran) << seen.detail;
  EXPECT_TRUE(seen.window_outputs.at(0) == to_bytes(expected));
  EXPECT_TRUE(bytes_from(graph, input) == to_bytes(expected));
}

INSTANTIATE_TEST_SUITE_P(Boards, EachCore,
                         testing::Values("nucleo-l4r5zi", "nucleo-f746zg", "nucleo-u575zi", "rp2040",
                                         "esp32-c3"));

}  // namespace
}  // namespace motesmith
