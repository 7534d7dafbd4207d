#include "ops/define.h"

namespace motesmith::ops {
namespace {

TensorType data_type(const Node& node) {
  node.require(node.data && std::ssize(node.data->bytes) == node.data->type.bytes(),
               "its data has another size");
  return node.data->type;
}

void lower_data(const Node& node, Lowering& to) { to.alias(to.table("", *node.data)); }

}  // namespace

extern const Op kInput{
    .name = "input",
    .inputs = 0,
    .type = [](const Node& node) { return node.type; },
    .lower = [](const Node& node, Lowering&) { node.require(false, "is not among its graph's inputs"); },
    .role = Role::input,
};
extern const Op kConstant{
    .name = "constant", .inputs = 0, .type = data_type, .lower = lower_data, .role = Role::constant};
extern const Op kParameter{
    .name = "parameter", .inputs = 0, .type = data_type, .lower = lower_data, .role = Role::parameter};

Value input(std::string name, TensorType type) {
  return make({.op = &kInput, .type = std::move(type), .name = std::move(name)});
}

Value constant(Tensor tensor, std::string name) {
  return make(
      {.op = &kConstant, .name = std::move(name), .data = std::make_shared<Tensor>(std::move(tensor))});
}

Value zeros(const Shape& shape) { return constant({floats(shape), Bytes(floats(shape).bytes())}); }

Value parameter(std::string name, Tensor tensor) {
  return make(
      {.op = &kParameter, .name = std::move(name), .data = std::make_shared<Tensor>(std::move(tensor))});
}

}  // namespace motesmith::ops
