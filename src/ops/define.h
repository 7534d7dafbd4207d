#pragma once

// These helpers are for the files that define ops.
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

// Checks that the second input can be broadcast along the first, and returns the first one's shape.
inline const Shape& broadcast_shape(const Node& node) {
  const Shape &a = node.in(0).shape, &b = node.in(1).shape;
  node.require(b == Shape{1} || (b.size() <= a.size() && std::equal(b.rbegin(), b.rend(), a.rbegin())),
               "the second input must have the first one's last axes, or one value");
  return a;
}

// Sums a gradient over the axes along which an input of this type was broadcast.
inline Value gathered(const Value& gradient, const TensorType& type) {
  if (gradient->type.count() == type.count()) return reshape(gradient, type.shape);
  return reshape(sum_rows(reshape(gradient, {gradient->type.count() / type.count(), type.count()})),
                 type.shape);
}

// Checks that the first input is [time, channels] floats, and returns its type.
inline const TensorType& signal_input(const Node& node) {
  node.require(node.in(0).shape.size() == 2, "needs a signal of [time, channels]");
  return float_input(node);
}

inline TensorType same_floats(const Node& node) { return float_input(node); }

inline TensorType two_alike(const Node& node) {
  node.require(node.in(0) == node.in(1), "the inputs differ in type");
  return float_input(node);
}

// Returns a float type for float inputs. For int8 inputs, it returns an int8 type with the quantisation
// parameters that the node was given.
inline TensorType layer_type(const Node& node, Shape shape) {
  if (!is_int8(node)) return float_input(node).with_shape(std::move(shape));
  node.require(node.in(0).quantization.scales.size() == 1 && node.type.quantization.scales.size() == 1,
               "int8 values need one scale");
  return {Element::i8, std::move(shape), node.type.quantization};
}

inline Place integer_table(Lowering& to, const Node& node, const std::string& attribute) {
  return to.table(attribute, Tensor::of<int32_t>(node.list(attribute)));
}

// Returns a place that advances by `bytes` at each turn of `loop`.
inline Place walking(Place place, int loop, int bytes) {
  place.walks.push_back({loop, bytes});
  return place;
}

// Lowers a node as the graph that `definition` builds on placeholders for its inputs.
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

// Makes the `lower` function of an op whose kernel takes (x, count, out), and may overwrite x.
#define LOWER_IN_PLACE(kernel)                                               \
  [](const Node& node, Lowering& to) {                                       \
    to.call_in_place(KERNEL(kernel)(to.in(0), node.type.count(), to.out())); \
  }

// Makes the trainer's fast step from an element-wise kernel.
template <void (*kernel)(const float* x, int count, float* out)>
Forward each_value(const Node& node) {
  return {[count = node.type.count()](const Batch& batch) {
    kernel(batch.in[0], batch.examples * count, batch.out);
  }};
}

// This is the gradient of a node that only caches work for another node, whose own gradient accounts for it.
inline Values accounted_elsewhere(const Value& /*y*/, const Value& /*dy*/) { return {}; }

// This is the int8 form of an op that only moves or selects values, and so keeps its input's quantisation
// parameters.
inline Value same_in_int8(const Int8Request& request) {
  Node node = request.node;
  node.inputs = request.inputs;
  return make(std::move(node));
}

}  // namespace motesmith::ops
