#include "ops/rules/logic.h"

#include "ops/define.h"

namespace motesmith::ops {
namespace {

TensorType path_type(const Node& node) {
  const std::vector<int>& joins = node.list("joins");
  const int places = float_input(node, 1).count();
  bool is_sound = std::ssize(joins) == 2 * float_input(node).count();
  for (size_t at = 0; is_sound && at < joins.size(); ++at)
    is_sound = joins[at] >= 0 && joins[at] < places && joins[at] != joins[at ^ 1];
  node.require(is_sound, "each edge must join two different vertices");
  return floats({1});
}

TensorType decode_type(const Node& node) {
  const Value& table = node.inputs[3];
  node.require(table->data && table->type.element == Element::i16 && table->type.channels() == 3 &&
                   table->type.rows() > Diagram::kAccepts,
               "needs a diagram");
  const std::span<const int16_t> nodes = table->data->values<int16_t>();
  const int variables = node.in(0).count() + float_input(node, 2).count();
  for (int at = 6; at < std::ssize(nodes); ++at)
    node.require(nodes[at] >= 0 && nodes[at] < (at % 3 == 0 ? variables : at / 3), "its diagram is damaged");
  return two_alike(node);
}

}  // namespace

extern const Op kPath{
    .name = "path",
    .inputs = 2,
    .type = path_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const Place joins = integer_table(to, node, "joins");
          to.call(
              KERNEL(ms_path)(to.in(0), node.in(0).count(), joins, to.in(1), node.in(1).count(), to.out()));
        },
    .gradient = [](const Value&, const Value&) { return Values{}; },
};

extern const Op kDecode{
    .name = "decode",
    .inputs = 4,
    .type = decode_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const int nodes = node.in(3).rows();
          const Place costs = to.scratch(floats({nodes}));
          to.call(KERNEL(ms_decode)(to.in(3), nodes - 1, to.in(0), to.in(1), node.type.count(), to.in(2),
                                    costs, to.out()));
        },
    .work = [](const Node& node) { return int64_t{4} * node.in(3).count(); },
};

Value path(const Value& edges, const Value& ends, std::vector<int> joins) {
  return make({&kPath, {edges, ends}, {{"joins", std::move(joins)}}});
}

Value decode(const Diagram& diagram, const Value& logits, const Value& plain, const Value& givens) {
  std::vector<int16_t> table;
  for (const auto& [variable, low, high] : diagram.nodes) {
    for (const int number : {variable, low, high}) table.push_back(static_cast<int16_t>(number));
  }
  return make(
      {&kDecode, {logits, plain, givens, constant(Tensor::of(table, {diagram.root() + 1, 3}), "diagram")}});
}

}  // namespace motesmith::ops
