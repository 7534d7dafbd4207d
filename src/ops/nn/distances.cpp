#include "ops/define.h"

namespace motesmith::ops {
namespace {

TensorType closeness_type(const Node& node) {
  const TensorType &x = is_int8(node) ? node.in(0) : float_input(node), &prototypes = node.in(1);
  node.require(x.shape.size() == 1 && x.count() <= 1 << 14 &&
                   prototypes == x.with_shape({x.count(), prototypes.channels()}) &&
                   x.quantization.scales.size() == (is_int8(node) ? 1U : 0U),
               "the prototypes are for another input");
  return floats({prototypes.channels()});
}

void lower_closeness(const Node& node, Lowering& to) {
  const int depth = node.in(0).count(), count = node.type.count();
  to.call(is_int8(node) ? KERNEL(ms_closeness_s8)(to.in(0), depth, to.in(1), count,
                                                  node.in(0).quantization.scale(), to.out())
                        : KERNEL(ms_closeness)(to.in(0), depth, to.in(1), count, to.out()));
}

Values closeness_gradient(const Value& y, const Value& dy) {
  const Value &x = y->inputs[0], &prototypes = y->inputs[1];
  const int depth = x->type.count(), count = y->type.count();
  const Value pull = scaled(multiply(y, dy), 2), total = sum_rows(reshape(pull, {count, 1}));
  const Value outer = dense(reshape(x, {depth, 1}), reshape(pull, {1, count}), zeros({count}));
  return {subtract(dense(pull, transpose(prototypes), zeros({depth})), multiply(x, total)),
          subtract(outer, multiply(prototypes, pull))};
}

// The prototypes take the input's quantisation parameters, so that distances are sums of integers.
Value closeness_to_int8(const Int8Request& request) {
  const Value &x = request.inputs[0], &prototypes = request.inputs[1];
  if (!prototypes->data) return nullptr;
  const Quantization& quantization = x->type.quantization;
  std::vector<int8_t> quantized(prototypes->type.count());
  ms_quantize(prototypes->data->values<float>().data(), prototypes->type.count(), quantization.scale(),
              quantization.zero_point, quantized.data());
  return named(closeness(x, constant(Tensor::of(quantized, prototypes->type.shape, quantization))),
               request.node.name);
}

}  // namespace

extern const Op kCloseness{
    .name = "closeness",
    .inputs = 2,
    .type = closeness_type,
    .lower = lower_closeness,
    .gradient = closeness_gradient,
    .to_int8 = closeness_to_int8,
    .work = [](const Node& node) { return int64_t{2} * node.in(1).count(); },
    .traits = {.trains_slowly = true},
};

extern const Op kSquaredError{
    .name = "squared_error",
    .inputs = 2,
    .type = [](const Node& node) { return two_alike(node).with_shape({1}); },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_squared_error)(to.in(0), to.in(1), node.in(0).count(), to.out()));
        },
    .gradient =
        [](const Value& y, const Value& dy) {
          const Value difference = subtract(y->inputs[0], y->inputs[1]);
          const Value first = multiply(difference, scaled(dy, 2.0F / static_cast<float>(y->in(0).count())));
          return Values{first, scaled(first, -1)};
        },
};

Value closeness(const Value& x, const Value& prototypes) { return make({&kCloseness, {x, prototypes}}); }
Value squared_error(const Value& a, const Value& b) { return make({&kSquaredError, {a, b}}); }

}  // namespace motesmith::ops
