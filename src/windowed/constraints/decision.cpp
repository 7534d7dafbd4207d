#include "windowed/constraints/decision.h"

#include <algorithm>

#include "compile/params.h"
#include "rules/term.h"

namespace motesmith {
namespace {

// If all normal windows are alike, their error is 0, and the score could not be divided by it.
constexpr float kLeastThreshold = 1e-6F;

Value greatest(const Value& x) { return ops::maximum(ops::reshape(x, {x->type.count(), 1})); }

Value energy_from(const Value& probabilities) {
  return ops::subtract(greatest(probabilities->inputs[0]), ops::logarithm(greatest(probabilities)));
}

}  // namespace

Value padded_to(const Value& outputs, int count) {
  const int lacking = count - outputs->type.count();
  return lacking > 0 ? ops::concat({outputs, ops::zeros({lacking})}) : outputs;
}

Graph energy_score(Graph model) {
  model.outputs = {energy_from(model.outputs[0])};
  return model;
}

Graph Decision::decoded(Graph model, const Value& signals) const {
  if (!diagram) return model;
  const Value givens =
      signals ? model.inputs.emplace_back(ops::input("signals", signals->type)) : ops::zeros({1});
  Value& output = model.outputs[0];
  output =
      named(ops::decode(*diagram, output->inputs[0], rules::decided(output, diagram->is_exclusive), givens),
            "decoding");
  return model;
}

Graph Decision::thresholded(Graph model, float level) const {
  if (threshold == Threshold::none) return model;
  Value& output = model.outputs[0];
  if (threshold == Threshold::anomaly) {
    const Value gain = ops::parameter("threshold", Tensor::of<float>({1 / std::max(level, kLeastThreshold)}));
    const Value score = named(ops::multiply(output, gain), "threshold");
    output = ops::divide(score, param_constant({.name = param, .value = 1, .least = kLeastThreshold}));
  } else if (threshold == Threshold::softmax) {
    output = ops::concat({output, param_constant({.name = param, .value = level, .least = 0, .most = 1})});
  } else if (threshold == Threshold::energy) {
    const Value margin = ops::subtract(param_constant({param, level}), energy_from(output));
    output = ops::concat({output, ops::multiply(ops::scaled(ops::logistic(margin), 2), greatest(output))});
  } else {
    std::vector<float> shifts(output->type.count());
    shifts[label] = level;
    output = ops::softmax(ops::subtract(output->inputs[0], ops::constant(Tensor::of(shifts))));
  }
  output = named(output, "threshold");
  return model;
}

}  // namespace motesmith
