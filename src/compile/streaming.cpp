#include "compile/streaming.h"

#include "compile/executable.h"
#include "compile/passes/layer_values.h"
#include "ops/ops.h"

namespace motesmith {

Program with_streaming(const Graph& window_graph, int stride) {
  const TensorType& window = window_graph.inputs.at(0)->type;
  const int length = window.shape[0];
  const TensorType counter{Element::i32, {1}};
  const Value sample = ops::input("sample", window.row());
  const Value position = ops::variable("position", counter), count = ops::variable("count", counter);

  const Value ring = named(ops::write_row(ops::variable("ring", window), position, sample), "store");
  const Value oldest = named(ops::assign(position, ops::count_up(position, length, 0)), "store");
  // The count reaches `length` when the ring fills, then falls back by the stride after each result.
  const Value counted =
      named(ops::assign(count, ops::count_up(count, length + 1, length + 1 - stride)), "due");
  const Value in_order = ops::scan(
      {.steps = length, .carry = oldest, .captured = {ring}}, [&](const std::vector<Value>& inputs) {
        return std::vector{ops::read_row(inputs[1], inputs[0]), ops::count_up(inputs[0], length, 0)};
      });
  const Graph push{{sample},
                   {named(in_order, "unroll")},
                   {ring, oldest, named(ops::return_unless(counted, length), "due")}};
  return {{{kRunEntry, window_graph}, {kPushEntry, push, kRunEntry}}};
}

std::optional<Ring> ring_of(const Program& program) {
  constexpr int kRingEffects = 3;
  if (!program.has(kPushEntry)) return std::nullopt;
  const Graph& push = program.entry(kPushEntry).graph;
  if (push.effects.size() < kRingEffects || !is_op(push.effects.back(), ops::kReturnUnless))
    return std::nullopt;
  const Value& due = push.effects.back();
  const Value& next_count = due->inputs.at(0)->inputs.at(1);
  return Ring{.length = due->integer("equals"),
              .stride = next_count->integer("limit") - next_count->integer("restart"),
              .per_sample = {push.inputs, {}, {push.effects.begin(), push.effects.end() - kRingEffects}}};
}

}  // namespace motesmith
