#pragma once

#include <cmath>

#include "graphs.h"

// Random int8 layers, with the awkward constants that real files have.
namespace motesmith {

inline Quantization random_quantization(Random& random) {
  return {{static_cast<float>(random.uniform(0.02, 0.1))},
          random.below(2) == 0 ? -128 : random.between(-60, 60)};
}

inline Bytes random_bytes(Random& random, int count) {
  Bytes bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.next());
  return bytes;
}

inline ops::WindowAxis random_window_axis(Random& random, int length, int taps) {
  const int dilation = random.below(4) == 0 ? random.between(2, 4) : 1, reach = (taps - 1) * dilation;
  const int before = random.between(0, reach + (random.below(8) == 0 ? 2 : 0));
  return {random.below(3) == 0 ? random.between(2, 3) : 1, dilation, before,
          std::max(random.between(0, reach), reach + 1 - length - before)};
}

// A convolution or a depthwise one, whose results mostly stay clear of saturation.
inline Value random_layer(Random& random, const Value& x, bool is_depthwise, int outs, Shape shape,
                          const ops::WindowAxes& window_axes) {
  if (!is_depthwise) shape.push_back(x->type.channels());
  shape.push_back(outs);
  const int depth = floats(shape).rows(), oddity = random.below(12);
  const Quantization quantization = random_quantization(random);
  std::vector<int8_t> weights(static_cast<size_t>(depth) * outs);
  std::vector<int32_t> biases(outs);
  Quantization scales;
  for (int filter = 0; filter < outs; ++filter) {
    const bool is_dead = oddity < 3 && random.below(2) == 0;
    const int most = oddity == 3 ? 2 : 127;
    double total = 0;
    for (int k = 0; k < depth && !is_dead; ++k) {
      const int weight = oddity == 4 && random.below(8) == 0 ? -128 : random.between(-most, most);
      total += weights[k * outs + filter] = static_cast<int8_t>(weight);
    }
    const double factor = is_dead ? 1e-8 : random.uniform(0.3, 2) / (most * std::sqrt(depth));
    scales.scales.push_back(static_cast<float>(factor * quantization.scale() / x->type.quantization.scale()));
    biases[filter] =
        static_cast<int32_t>(total * x->type.quantization.zero_point + random.uniform(-20, 20) / factor);
  }
  const auto build = is_depthwise ? ops::depthwise : ops::conv;
  return build(x, ops::constant(Tensor::of(weights, shape, scales)), ops::constant(Tensor::of(biases)),
               window_axes, random.below(2) == 0, quantization);
}

inline Value random_layer(Random& random, const Value& x) {
  const bool is_depthwise = random.below(2) == 0, is_3x3 = random.below(2) == 0;
  Shape taps;
  ops::WindowAxes window_axes;
  for (size_t axis = 0; axis + 1 < x->type.shape.size(); ++axis) {
    taps.push_back(is_3x3 ? 3 : random.between(1, 4));
    window_axes.push_back(random_window_axis(random, x->type.shape[axis], taps.back()));
  }
  const int outs = is_depthwise ? x->type.channels() * (random.below(5) == 0 ? 2 : 1) : random.between(1, 13);
  return random_layer(random, x, is_depthwise, outs, taps, window_axes);
}

inline Value random_int8_input(Random& random) {
  Shape shape{random.between(1, random.below(4) == 0 ? 70 : 12), random.between(1, 7), random.between(1, 11)};
  if (random.below(4) == 0) shape.erase(shape.begin() + 1);
  return ops::input("x", {Element::i8, shape, random_quantization(random)});
}

inline Bytes bytes_from(const Graph& graph, const Bytes& input) {
  Interpreter host(compile(graph));
  host.call(kRunEntry, input.data());
  return to_bytes(host.output());
}

}  // namespace motesmith
