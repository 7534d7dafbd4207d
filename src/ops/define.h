#pragma once

// What a file that defines an op needs.
#include <algorithm>

#include "graph/kernels.h"
#include "graph/lowering.h"
#include "graph/op.h"
#include "ops/ops.h"

namespace motesmith::ops {

using Values = std::vector<Value>;

inline bool is_int8(const Node& node) { return node.in(0).element == Element::i8; }

inline const TensorType& float_input(const Node& node, size_t index = 0) {
  node.require(node.in(index).element == Element::f32, "needs floats");
  return node.in(index);
}

// The first input's shape, along which the second is repeated.
inline const Shape& broadcast_shape(const Node& node) {
  const Shape &a = node.in(0).shape, &b = node.in(1).shape;
  node.require(b == Shape{1} || (b.size() <= a.size() && std::equal(b.rbegin(), b.rend(), a.rbegin())),
               "the second input must have the first one's last axes, or one value");
  return a;
}

// The gradient of an input that was repeated, from that of all its uses.
inline Value gathered(const Value& gradient, const TensorType& type) {
  if (gradient->type.count() == type.count()) return reshape(gradient, type.shape);
  return reshape(sum_rows(reshape(gradient, {gradient->type.count() / type.count(), type.count()})),
                 type.shape);
}

// The first input, as [time, channels] floats.
inline const TensorType& signal_input(const Node& node) {
  node.require(node.in(0).shape.size() == 2, "needs a signal of [time, channels]");
  return float_input(node);
}

inline TensorType same_floats(const Node& node) { return float_input(node); }

inline TensorType two_alike(const Node& node) {
  node.require(node.in(0) == node.in(1), "the inputs differ in type");
  return float_input(node);
}

// A float result, or for int8 inputs an int8 one with the levels that the node was given.
inline TensorType layer_type(const Node& node, Shape shape) {
  if (!is_int8(node)) return float_input(node).with_shape(std::move(shape));
  node.require(node.in(0).quantization.scales.size() == 1 && node.type.quantization.scales.size() == 1,
               "int8 values need one scale");
  return {Element::i8, std::move(shape), node.type.quantization};
}

inline Place integer_table(Lowering& to, const Node& node, const std::string& attribute) {
  return to.table(attribute, Tensor::of<int32_t>(node.list(attribute)));
}

// The place that is `bytes` further on at each turn of `loop`.
inline Place walking(Place place, int loop, int bytes) {
  place.walks.push_back({loop, bytes});
  return place;
}

// Lowers a node as the graph that `definition` builds on stand-ins for its inputs.
inline void lower_as(const Node& node, Lowering& to, const std::function<Value(const Values&)>& definition) {
  Graph graph;
  std::vector<Place> places;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    graph.inputs.push_back(input("operand", node.in(i)));
    places.push_back(to.in(i));
  }
  graph.outputs = {definition(graph.inputs)};
  to.alias(to.inline_graph(graph, places)[0]);
}

// The fast step of a function of each value.
template <void (*kernel)(const float* x, int count, float* out)>
Forward each_value(const Node& node) {
  return {[count = node.type.count()](const Batch& batch) {
    kernel(batch.in[0], batch.examples * count, batch.out);
  }};
}

// For a value that only spares another node some work. That node's gradient accounts for it.
inline Values accounted_elsewhere(const Value& /*y*/, const Value& /*dy*/) { return {}; }

// For an op that only moves or selects values, and so keeps its input's levels.
inline Value same_in_int8(const Int8Request& request) {
  Node node = request.node;
  node.inputs = request.inputs;
  return make(std::move(node));
}

}  // namespace motesmith::ops
