#include "ops/define.h"

namespace motesmith::ops {
namespace {

const TensorType& counter_input(const Node& node, size_t index) {
  node.require(node.in(index) == TensorType{Element::i32, {1}}, "needs one 32-bit integer");
  return node.in(index);
}

const TensorType& variable_input(const Node& node) {
  const Role role = node.inputs[0]->op->role;
  node.require(role == Role::variable || role == Role::assigns, "needs a state variable");
  return node.in(0);
}

}  // namespace

extern const Op kVariable{
    .name = "variable",
    .inputs = 0,
    .type = [](const Node& node) { return node.type; },
    .lower = [](const Node& node, Lowering& to) { to.alias(to.variable(node.name, node.type)); },
    .role = Role::variable,
};

extern const Op kAssign{
    .name = "assign",
    .inputs = 2,
    .type =
        [](const Node& node) {
          node.require(variable_input(node) == node.in(1), "the value has another type than the variable");
          return node.in(0);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.copy(to.in(0), to.in(1), node.type.bytes());
          to.alias(to.in(0));
        },
    .role = Role::assigns,
};

extern const Op kWriteRow{
    .name = "write_row",
    .inputs = 3,
    .type =
        [](const Node& node) {
          counter_input(node, 1);
          node.require(variable_input(node).row() == node.in(2), "the values are not one row");
          return node.in(0);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_write_row)(to.in(0), to.in(1), node.in(2).bytes(), to.in(2)));
          to.alias(to.in(0));
        },
    .role = Role::assigns,
};

extern const Op kReadRow{
    .name = "read_row",
    .inputs = 2,
    .type =
        [](const Node& node) {
          counter_input(node, 1);
          return node.in(0).row();
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_read_row)(to.in(0), to.in(1), node.type.bytes(), to.out()));
        },
};

extern const Op kCountUp{
    .name = "count_up",
    .inputs = 1,
    .type = [](const Node& node) { return counter_input(node, 0); },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_count_up)(to.in(0), node.integer("limit"), node.integer("restart"), to.out()));
        },
};

extern const Op kReturnUnless{
    .name = "return_unless",
    .inputs = 1,
    .type = [](const Node& node) { return counter_input(node, 0); },
    .lower =
        [](const Node& node, Lowering& to) {
          to.return_unless(to.in(0), node.integer("equals"));
          to.alias(to.in(0));
        },
    .traits = {.is_view = true},
};

Value variable(std::string name, TensorType type) {
  return make({.op = &kVariable, .type = std::move(type), .name = std::move(name)});
}

Value assign(const Value& variable, const Value& value) { return make({&kAssign, {variable, value}}); }

Value write_row(const Value& variable, const Value& row, const Value& values) {
  return make({&kWriteRow, {variable, row, values}});
}

Value read_row(const Value& table, const Value& row) { return make({&kReadRow, {table, row}}); }

Value count_up(const Value& count, int limit, int restart) {
  return make({&kCountUp, {count}, {{"limit", limit}, {"restart", restart}}});
}

Value return_unless(const Value& value, int expected) {
  return make({&kReturnUnless, {value}, {{"equals", expected}}});
}

}  // namespace motesmith::ops
