#include "compile/passes/int8_pass.h"

#include <algorithm>
#include <set>

#include "ops/nn/int8.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

std::set<Value> int8_candidates(const Graph& graph) {
  const std::set<Value> varying = varying_values(graph);
  std::set<Value> learned, candidates;
  for (const Value& node : schedule(graph)) {
    const bool follows =
        std::ranges::any_of(node->inputs, [&](const Value& in) { return learned.contains(in); });
    if (follows || node->op->role == Role::parameter) learned.insert(node);
    if (follows && node->op->to_int8 && varying.contains(node) && !node->attributes.contains(kKeepsFloat))
      candidates.insert(node);
  }
  return candidates;
}

// Each value is converted once, however many nodes use it.
class Conversions {
 public:
  Value as_int8(const Value& value, ValueRange range) {
    if (value->type.element == Element::i8) return value;
    Value& converted = converted_[value];
    return converted ? converted
                     : converted = named(ops::quantize(value, quantization_for(range)), "quantize");
  }

  Value as_float(const Value& value) {
    if (value->type.element != Element::i8) return value;
    Value& converted = converted_[value];
    return converted ? converted : converted = ops::dequantize(value);
  }

 private:
  std::map<Value, Value> converted_;
};

}  // namespace

std::vector<Value> calibrated_values(const Graph& graph) {
  std::set<Value> wanted;
  for (const Value& node : int8_candidates(graph)) {
    wanted.insert(node);
    wanted.insert(node->inputs.begin(), node->inputs.end());
  }
  std::vector<Value> values = schedule(graph);
  const std::set<Value> varying = varying_values(graph);
  std::erase_if(values,
                [&](const Value& value) { return !wanted.contains(value) || !varying.contains(value); });
  return values;
}

Graph to_int8(const Graph& graph, const Ranges& ranges) {
  const std::set<Value> candidates = int8_candidates(graph), varying = varying_values(graph);
  Conversions conversions;
  Graph result = rewrite(graph, [&](const Value& node, std::vector<Value> inputs) {
    // An op whose inputs are all floats stays in float unless it has weights to shrink, since int8 would only
    // lose precision.
    const bool gains =
        std::ranges::any_of(node->inputs, [&](const Value& in) { return !varying.contains(in); }) ||
        std::ranges::any_of(inputs, [](const Value& in) { return in->type.element == Element::i8; });
    if (candidates.contains(node) && gains) {
      Int8Request request{*node, inputs, ranges.at(node)};
      for (size_t i = 0; i < inputs.size(); ++i) {
        if (varying.contains(node->inputs[i]))
          request.inputs[i] = conversions.as_int8(inputs[i], ranges.at(node->inputs[i]));
      }
      const bool has_int8_input = request.inputs[0]->type.element == Element::i8;
      if (Value converted = has_int8_input ? node->op->to_int8(request) : nullptr) return converted;
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (node->in(i).element == Element::f32) inputs[i] = conversions.as_float(inputs[i]);
    }
    return with_inputs(node, std::move(inputs));
  });
  for (Value& output : result.outputs) output = conversions.as_float(output);
  return result;
}

}  // namespace motesmith
