#include "windowed/constraints/decision.h"

#include <algorithm>

#include "rules/term.h"

namespace motesmith {
namespace {

// Normal windows that are all alike have no error at all.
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

Graph energy_score(Graph head) {
  head.outputs = {energy_from(head.outputs[0])};
  return head;
}

Graph Decision::decoded(Graph head, const Value& signals) const {
  if (!diagram) return head;
  const Value givens =
      signals ? head.inputs.emplace_back(ops::input("signals", signals->type)) : ops::zeros({1});
  Value& output = head.outputs[0];
  output =
      named(ops::decode(*diagram, output->inputs[0], rules::decided(output, diagram->is_exclusive), givens),
            "decoding");
  return head;
}

Graph Decision::thresholded(Graph head, float level) const {
  if (threshold == Threshold::none) return head;
  Value& output = head.outputs[0];
  Value last = rules::literal(level).value;
  if (threshold == Threshold::energy)
    last = ops::multiply(ops::scaled(ops::logistic(ops::subtract(last, energy_from(output))), 2),
                         greatest(output));
  if (threshold == Threshold::recall) {
    std::vector<float> shifts(output->type.count());
    shifts[label] = level;
    output = ops::softmax(ops::subtract(output->inputs[0], ops::constant(Tensor::of(shifts))));
  } else {
    output = threshold == Threshold::anomaly ? ops::scaled(output, 1 / std::max(level, kLeastThreshold))
                                             : ops::concat({output, last});
  }
  output = named(output, "threshold");
  return head;
}

}  // namespace motesmith
