#include "ops/define.h"
#include "ops/rules/symbolic.h"
#include "simd/vectors.h"

namespace motesmith::ops {
namespace {

TensorType float_pair(const Node& node) {
  float_input(node, 1);
  return float_input(node).with_shape(broadcast_shape(node));
}

// Makes the trainer's fast step from a kernel of two inputs, by calling it for each example.
template <class Kernel>
Forward each_pair(const Node& node, Kernel kernel) {
  return {[kernel, count = node.type.count(), period = node.in(1).count()](const Batch& batch) {
    for (int i = 0; i < batch.examples; ++i)
      kernel(batch.in[0] + i * count, count, batch.in[1] + i * period, period, batch.out + i * count);
  }};
}

Values no_gradient(const Value& /*y*/, const Value& /*dy*/) { return {}; }

Value sign_of(const Value& x) {
  return subtract(compare(x, zeros({1}), MS_GREATER), compare(x, zeros({1}), MS_LESS));
}

}  // namespace

#define FUNCTION(op_name, op_gradient)                                                         \
  Op {                                                                                         \
    .name = #op_name, .inputs = 1, .type = same_floats, .lower = LOWER_IN_PLACE(ms_##op_name), \
    .forward = each_value<ms_##op_name>,                                                       \
    .gradient = [](const Value& y, const Value& dy) { return Values{op_gradient}; }            \
  }

extern const Op kAbsolute = FUNCTION(absolute, multiply(dy, sign_of(y->inputs[0])));
extern const Op kSquareRoot = FUNCTION(square_root, divide(scaled(dy, 0.5F), y));
extern const Op kExponential = FUNCTION(exponential, multiply(dy, y));
extern const Op kLogarithm = FUNCTION(logarithm, divide(dy, y->inputs[0]));

extern const Op kSoftplus{
    .name = "softplus",
    .inputs = 1,
    .type = same_floats,
    .lower =
        [](const Node& node, Lowering& to) {
          lower_as(node, to, [](const Values& in) {
            const Value size = absolute(in[0]), one = constant(Tensor::of<float>({1}));
            return add(scaled(add(in[0], size), 0.5F), logarithm(add(exponential(scaled(size, -1)), one)));
          });
        },
    .forward = each_value<simd::softplus>,
    .gradient = [](const Value& y, const Value& dy) { return Values{multiply(dy, logistic(y->inputs[0]))}; },
};

extern const Op kSine{
    .name = "sine",
    .inputs = 1,
    .type = same_floats,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(
              KERNEL(ms_sine)(to.in(0), node.type.count(), node.integer("quarters") & 3, to.out()));
        },
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{multiply(dy, sine(y->inputs[0], (y->integer("quarters") & 3) + 1))};
        },
};

extern const Op kDivide{
    .name = "divide",
    .inputs = 2,
    .type = float_pair,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(
              KERNEL(ms_divide)(to.in(0), node.type.count(), to.in(1), node.in(1).count(), to.out()));
        },
    .forward = [](const Node& node) { return each_pair(node, ms_divide); },
    .gradient =
        [](const Value& y, const Value& dy) {
          const Value share = divide(dy, y->inputs[1]);
          return Values{share, scaled(gathered(multiply(share, y), y->in(1)), -1)};
        },
};

extern const Op kCompare{
    .name = "compare",
    .inputs = 2,
    .type = float_pair,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_compare)(to.in(0), node.type.count(), to.in(1), node.in(1).count(),
                                              node.integer("relation"), to.out()));
        },
    .forward =
        [](const Node& node) {
          return each_pair(node, [relation = node.integer("relation")](
                                     const float* a, int count, const float* b, int period, float* out) {
            ms_compare(a, count, b, period, relation, out);
          });
        },
    .gradient = no_gradient,
};

extern const Op kSelect{
    .name = "select",
    .inputs = 3,
    .type =
        [](const Node& node) {
          node.require(node.in(2) == node.in(0), "the inputs differ in type");
          return two_alike(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_select)(to.in(0), to.in(1), to.in(2), node.type.count(), to.out()), 3);
        },
    .forward =
        [](const Node& node) {
          return Forward{[count = node.type.count()](const Batch& batch) {
            ms_select(batch.in[0], batch.in[1], batch.in[2], batch.examples * count, batch.out);
          }};
        },
    .gradient =
        [](const Value& y, const Value& dy) {
          const Value none = zeros(dy->type.shape);
          return Values{nullptr, select(y->inputs[0], dy, none), select(y->inputs[0], none, dy)};
        },
};

extern const Op kOneHot{
    .name = "one_hot",
    .inputs = 1,
    .type = same_floats,
    .lower = [](const Node& node,
                Lowering& to) { to.call(KERNEL(ms_one_hot)(to.in(0), node.type.count(), to.out())); },
    .gradient = no_gradient,
};

extern const Op kQuoted{
    .name = "quoted",
    .inputs = 1,
    .type = same_floats,
    .lower = [](const Node&, Lowering& to) { to.alias(to.in(0)); },
    .gradient = [](const Value&, const Value& dy) { return Values{dy}; },
    .traits = {.is_view = true},
};

Value divide(const Value& a, const Value& b) { return make({&kDivide, {a, b}}); }
Value compare(const Value& a, const Value& b, int relation) {
  return make({&kCompare, {a, b}, {{"relation", relation}}});
}
Value select(const Value& condition, const Value& a, const Value& b) {
  return make({&kSelect, {condition, a, b}});
}
Value one_hot(const Value& x) { return make({&kOneHot, {x}}); }
Value absolute(const Value& x) { return make({&kAbsolute, {x}}); }
Value square_root(const Value& x) { return make({&kSquareRoot, {x}}); }
Value exponential(const Value& x) { return make({&kExponential, {x}}); }
Value logarithm(const Value& x) { return make({&kLogarithm, {x}}); }
Value softplus(const Value& x) { return make({&kSoftplus, {x}}); }
Value sine(const Value& x, int quarters) { return make({&kSine, {x}, {{"quarters", quarters}}}); }

Value quoted(const Value& x, const std::string& text, bool is_truth) {
  return make({&kQuoted, {x}, {{"text", text}, {"is_truth", static_cast<int>(is_truth)}}});
}

}  // namespace motesmith::ops
