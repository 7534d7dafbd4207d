#include "graph/lowering.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "graph/kernels.h"
#include "graph/layer_names.h"
#include "graph/op.h"

namespace motesmith {

Routine Lowering::lower(const Graph& graph, Memory inputs) {
  Lowering to;
  for (const Value& input : graph.inputs) {
    to.routine_.inputs.push_back(to.add(Buffer{inputs, input->name, input->type}));
    to.routine_.input_types.push_back(input->type);
  }
  to.routine_.outputs = to.inline_graph(graph, to.routine_.inputs);
  for (const Value& output : graph.outputs) to.routine_.output_types.push_back(output->type);
  return std::move(to.routine_);
}

std::vector<Place> Lowering::inline_graph(const Graph& graph, const std::vector<Place>& inputs) {
  std::map<Value, Place> places;
  const auto places_of = [&](const std::vector<Value>& values) {
    std::vector<Place> result;
    result.reserve(values.size());
    for (const Value& value : values) result.push_back(places.at(value));
    return result;
  };
  for (size_t i = 0; i < inputs.size(); ++i) places[graph.inputs.at(i)] = inputs[i];

  const Frame outer = frame_;
  const std::vector<Value> order = schedule(graph);
  const auto layers = layers_of(order, outer.layer);
  for (const Value& node : order) {
    if (places.contains(node)) continue;
    frame_ = {node.get(), layers.at(node.get()), places_of(node->inputs)};
    node->op->lower(*node, *this);
    ensure(frame_.out.buffer >= 0, "lowering a node gives its result a place");
    places[node] = frame_.out;
  }
  frame_ = outer;
  return places_of(graph.outputs);
}

Place Lowering::out() {
  if (frame_.out.buffer < 0) frame_.out = scratch(frame_.node->type);
  return frame_.out;
}

Place Lowering::scratch(TensorType type) {
  return add(Buffer{Memory::workspace, frame_.layer, std::move(type)});
}

Place Lowering::table(std::string_view role, Tensor tensor) {
  const std::string name = role.empty() ? frame_.layer : fmt::format("{}_{}", frame_.layer, role);
  return add(Buffer{Memory::constant, name, std::move(tensor.type), std::move(tensor.bytes)});
}

Place Lowering::record(std::string_view role, const char* type, Bytes contents,
                       std::vector<std::string> fields) {
  Place place = table(role, {{Element::i32, {static_cast<int>(fields.size())}}, std::move(contents)});
  routine_.buffers.back().struct_type = type;
  routine_.buffers.back().fields = std::move(fields);
  return place;
}

Place Lowering::variable(const std::string& name, const TensorType& type) {
  return add(Buffer{Memory::state, name, type});
}

void Lowering::call(Call call) { add(std::move(call)); }

void Lowering::call_in_place(Call call, size_t inputs) {
  Step& step = add(std::move(call));
  for (size_t i = 0; i < inputs; ++i) step.overlays.push_back({in(i), out(), frame_.node->in(i).bytes()});
}

void Lowering::call_overlapping(Call call, int lead, int period) {
  add(std::move(call)).overlap = {in(0), out(), lead, period};
}

void Lowering::copy(const Place& to, const Place& from, int bytes) {
  add(KERNEL(ms_copy)(to, from, bytes)).overlays = {{from, to, bytes, true}};
}

void Lowering::loop(int count, const std::function<void(int)>& body) {
  add(LoopStart{count});
  body(loop_depth_++);
  --loop_depth_;
  add(LoopEnd{});
}

Place Lowering::add(Buffer buffer) {
  routine_.buffers.push_back(std::move(buffer));
  return {static_cast<int>(routine_.buffers.size()) - 1};
}

Step& Lowering::add(decltype(Step::action) action) {
  const std::string result = fmt::format("{} -> {}", frame_.node->op->name, to_string(frame_.node->type));
  return routine_.steps.emplace_back(Step{std::move(action), frame_.layer, result});
}

}  // namespace motesmith
