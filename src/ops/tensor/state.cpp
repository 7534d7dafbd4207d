#include "ops/define.h"

namespace motesmith::ops {
namespace {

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
    .traits = {.cost = CostClass::copy},
};

// Its first input is the variable that the kernel updates.
extern const Op kHold{
    .name = "hold",
    .inputs = 2,
    .type =
        [](const Node& node) {
          const TensorType& x = float_input(node, 1);
          node.require(variable_input(node) == TensorType{Element::i32, {x.channels()}},
                       "needs a word for each channel");
          return x;
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_hold)(to.in(1), node.type.rows(), node.type.channels(), to.in(0), to.out()));
        },
    .traits = {.cost = CostClass::integer_on_float},
};

Value variable(std::string name, TensorType type) {
  return make({.op = &kVariable, .type = std::move(type), .name = std::move(name)});
}

Value assign(const Value& variable, const Value& value) { return make({&kAssign, {variable, value}}); }

Value hold(const std::string& name, const Value& x) {
  return make({&kHold, {variable(name, {Element::i32, {x->type.channels()}}), x}});
}

}  // namespace motesmith::ops
