#include "ops/define.h"
#include "ops/differentiate.h"

namespace motesmith::ops {
namespace {

// A node's inputs are the carry, the sequences and the captured values, in that order.
Scan loop_of(const Node& node) {
  const int carries = static_cast<int>(node.body->outputs.size()) - 1, sequences = node.integer("sequences");
  node.require(sequences >= 0 && carries + sequences <= std::ssize(node.inputs), "lacks inputs");
  const auto first = node.inputs.begin() + carries;
  return {node.integer("steps"),
          carries == 1 ? node.inputs[0] : nullptr,
          {first, first + sequences},
          {first + sequences, node.inputs.end()},
          node.integer("reverse") != 0};
}

bool is_sequence(const Scan& loop, size_t input) {
  const size_t first = loop.carry ? 1 : 0;
  return input >= first && input < first + loop.sequences.size();
}

TensorType scan_type(const Node& node) {
  node.require(node.body && node.body->effects.empty() && node.body->inputs.size() == node.inputs.size() &&
                   !node.body->outputs.empty() && node.body->outputs.size() <= 2,
               "its body does not match it");
  const Scan loop = loop_of(node);
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    const bool sequence = is_sequence(loop, i);
    node.require(!sequence || node.in(i).shape[0] == loop.steps, "a sequence has another length");
    node.require(node.body->inputs[i]->type == (sequence ? node.in(i).row() : node.in(i)),
                 "an input has another type in the body");
  }
  node.require(!loop.carry || node.body->outputs[1]->type == loop.carry->type, "the carry changes its type");
  TensorType type = node.body->outputs[0]->type;
  type.shape.insert(type.shape.begin(), loop.steps);
  return type;
}

void lower_scan(const Node& node, Lowering& to) {
  const Scan loop = loop_of(node);
  std::vector<Place> inputs;
  for (size_t i = 0; i < node.inputs.size(); ++i) inputs.push_back(to.in(i));
  if (loop.carry) {
    inputs[0] = to.scratch(node.in(0));
    to.copy(inputs[0], to.in(0), node.in(0).bytes());
  }
  const Place out = to.out();
  to.loop(loop.steps, [&](int counter) {
    const auto row_of = [&](const Place& place, const TensorType& type) {
      const int bytes = type.row().bytes();
      return loop.reverse ? walking(place + (loop.steps - 1) * bytes, counter, -bytes)
                          : walking(place, counter, bytes);
    };
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (is_sequence(loop, i)) inputs[i] = row_of(inputs[i], node.in(i));
    }
    const std::vector<Place> results = to.inline_graph(*node.body, inputs);
    to.copy(row_of(out, node.type), results[0], node.type.row().bytes());
    if (loop.carry) to.copy(inputs[0], results[1], node.in(0).bytes());
  });
}

// Computes the gradient of one input at each step, by a scan in the other direction that carries the carry's
// gradient.
Value step_gradients(const Value& y, const Value& dy, const Value& carries, size_t input) {
  const Scan loop = loop_of(*y);
  Scan back{loop.steps, nullptr, {dy}, loop.captured, !loop.reverse};
  if (loop.carry) {
    back.carry = zeros(loop.carry->type.shape);
    back.sequences.push_back(carries);
  }
  back.sequences.insert(back.sequences.end(), loop.sequences.begin(), loop.sequences.end());
  return scan(back, [&](const Values& given) -> Values {
    const Values inputs(given.begin() + (loop.carry ? 2 : 1), given.end());
    const Values outputs = outputs_for(*y->body, inputs);
    if (!loop.carry) return differentiate(outputs, {given[0]}, {inputs[input]});
    return differentiate(outputs, {given[1], given[0]}, {inputs[input], inputs[0]});
  });
}

Values scan_gradient(const Value& y, const Value& dy) {
  const Scan loop = loop_of(*y);
  const auto incoming_carry = [&](const Values& inputs) {
    return Values{inputs[0], outputs_for(*y->body, inputs)[1]};
  };
  const Value carries = loop.carry ? scan(loop, incoming_carry) : nullptr;
  Values gradients(y->inputs.size());
  for (size_t i = 0; i < gradients.size(); ++i) {
    if (y->in(i).element != Element::f32) continue;
    Value steps = step_gradients(y, dy, carries, i);
    if (loop.carry && i == 0) {
      steps = slice_rows(steps, loop.reverse ? loop.steps - 1 : 0, 1);
    } else if (!is_sequence(loop, i)) {
      steps = sum_rows(reshape(steps, {loop.steps, y->in(i).count()}));
    }
    gradients[i] = reshape(steps, y->in(i).shape);
  }
  return gradients;
}

}  // namespace

extern const Op kScan{
    .name = "scan",
    .inputs = kAnyInputs,
    .type = scan_type,
    .lower = lower_scan,
    .gradient = scan_gradient,
    .work = [](const Node& node) { return node.integer("steps") * count_work(*node.body); },
};

Value scan(const Scan& loop, const ScanBody& body) {
  Node node{&kScan,
            {},
            {{"steps", loop.steps},
             {"sequences", static_cast<int>(loop.sequences.size())},
             {"reverse", static_cast<int>(loop.reverse)}}};
  Graph graph;
  const auto pass = [&](const Value& value, const char* role, TensorType inside) {
    node.inputs.push_back(value);
    graph.inputs.push_back(input(role, std::move(inside)));
  };
  if (loop.carry) pass(loop.carry, "carry", loop.carry->type);
  for (const Value& sequence : loop.sequences) pass(sequence, "row", sequence->type.row());
  for (const Value& value : loop.captured) pass(value, "captured", value->type);
  graph.outputs = body(graph.inputs);
  node.require(graph.outputs.size() == (loop.carry ? 2 : 1),
               "its body gives a row, and the carry if it has one");
  node.body = std::make_shared<Graph>(std::move(graph));
  return make(std::move(node));
}

Value map_rows(const Value& x, const std::function<Value(const Value&)>& function) {
  return scan({.steps = x->type.shape[0], .sequences = {x}},
              [&](const Values& inputs) { return Values{function(inputs[0])}; });
}

}  // namespace motesmith::ops
