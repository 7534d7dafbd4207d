#pragma once

#include "base/random.h"
#include "ops/ops.h"

namespace motesmith {

// Seeded int8 networks on a signal of [40, 3], made of every op that the exporter knows.
class RandomNetwork {
 public:
  explicit RandomNetwork(uint64_t seed) : random_(seed) {}

  Graph build() {
    const Value input = ops::input("x", {Element::i8, {40, 3}, quantization()});
    Value x = input;
    for (int layers = random_.between(1, 4); layers > 0; --layers) x = next_layer(x);
    if (random_.below(4) == 0) return {{input}, {x}};
    const int head = random_.below(3);
    if (head < 2) x = head == 0 ? ops::mean(x, quantization()) : ops::flatten(x);
    const auto [weights, bias] = constants({x->type.channels(), 7});
    return {{input}, {ops::dense(x, weights, bias, false, quantization())}};
  }

 private:
  Quantization quantization() {
    return {{static_cast<float>(random_.uniform(0.03, 0.06))}, random_.between(-60, 40)};
  }

  std::pair<Value, Value> constants(const Shape& shape) {
    std::vector<int8_t> weights(floats(shape).count());
    for (int8_t& weight : weights) weight = static_cast<int8_t>(random_.between(-127, 127));
    std::vector<int32_t> bias(shape.back());
    for (int32_t& value : bias) value = random_.between(-2000, 4000);
    Quantization scales{std::vector<float>(random_.below(3) == 0 ? 1 : bias.size())};
    for (float& scale : scales.scales)
      scale = static_cast<float>(random_.uniform(0.008, 0.02) / std::sqrt(weights.size() / bias.size()));
    return {ops::constant(Tensor::of(weights, shape, scales)), ops::constant(Tensor::of(bias))};
  }

  Value next_layer(const Value& x) {
    const int length = x->type.shape[0], ins = x->type.channels(), taps = random_.between(1, 5);
    const int kind = random_.below(5), stride = kind == 4 ? 1 : random_.between(1, 2);
    const int dilation = kind == 2 || kind == 3 ? 1 : random_.between(1, 4);
    auto padding = static_cast<ops::Padding>(random_.below(kind == 3 ? 2 : 3));
    if (padding == ops::Padding::valid && (kind == 4 || taps * dilation > length))
      padding = ops::Padding::same;
    const ops::WindowAxes window_axes{ops::window_axis(length, taps, padding, stride, dilation)};
    const bool relu = random_.below(2) == 0;
    if (kind == 2) return ops::max_pool(x, {taps}, window_axes);
    if (kind == 3) return ops::average_pool(x, {taps}, window_axes);
    if (kind == 1) {
      const auto [weights, bias] = constants({taps, ins * random_.between(1, 2)});
      return ops::depthwise(x, weights, bias, window_axes, relu, quantization());
    }
    const auto [weights, bias] = constants({taps, ins, kind == 4 ? ins : random_.between(1, 9)});
    const Value y = ops::conv(x, weights, bias, window_axes, relu, quantization());
    return kind == 4 ? ops::add(x, y, !relu, quantization()) : y;
  }

  Random random_;
};

}  // namespace motesmith
