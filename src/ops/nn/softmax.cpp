#include <numeric>

#include "ops/define.h"
#include "simd/vectors.h"

namespace motesmith::ops {
namespace {

TensorType logits_type(const Node& node) {
  node.require(float_input(node).shape.size() == 1 && node.inputs.back()->type == node.in(0),
               "needs a value for each class");
  return node.in(0);
}

Values softmax_gradient(const Value& y, const Value& dy) {
  return {multiply(y, subtract(dy, sum_rows(reshape(multiply(dy, y), {y->type.count(), 1}))))};
}

// The gradient is softmax(x) * sum(target) - target.
void lower_loss_gradient(const Node& node, Lowering& to) {
  const int count = node.type.count();
  const Place weight = to.scratch(floats({1})), edges = to.table("edges", Tensor::of<int32_t>({0, count}));
  to.call(KERNEL(ms_band_sums)(to.in(1), 1, edges, 1, weight));
  to.call(KERNEL(ms_softmax_f32)(to.in(0), count, to.out()));
  to.call(KERNEL(ms_multiply_f32)(to.out(), count, weight, 1, to.out()));
  to.call(KERNEL(ms_subtract_f32)(to.out(), count, to.in(1), count, to.out()));
}

Forward loss_gradient_forward(const Node& node) {
  return {[count = node.type.count()](const Batch& batch) {
    const int total = batch.examples * count;
    for (int at = 0; at < total; at += count) {
      const float* x = batch.in[0] + at;
      float most = x[0];
      for (int i = 1; i < count; ++i) most = std::max(most, x[i]);
      for (int i = 0; i < count; ++i) batch.out[at + i] = x[i] - most;
    }
    simd::exp(batch.out, total, batch.out);
    for (int at = 0; at < total; at += count) {
      const float* target = batch.in[1] + at;
      float* out = batch.out + at;
      const float scale =
          std::accumulate(target, target + count, 0.0F) / std::accumulate(out, out + count, 0.0F);
      for (int i = 0; i < count; ++i) out[i] = out[i] * scale - target[i];
    }
  }};
}

}  // namespace

extern const Op kSoftmax{
    .name = "softmax",
    .inputs = 1,
    .type = logits_type,
    .lower = LOWER_IN_PLACE(ms_softmax_f32),
    .gradient = softmax_gradient,
};

extern const Op kCrossEntropyGradient{.name = "cross_entropy_gradient",
                                      .inputs = 2,
                                      .type = logits_type,
                                      .lower = lower_loss_gradient,
                                      .forward = loss_gradient_forward};

// Targets are data, and get no gradient.
extern const Op kCrossEntropy{
    .name = "cross_entropy",
    .inputs = 2,
    .type = [](const Node& node) { return logits_type(node).with_shape({1}); },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_cross_entropy)(to.in(0), to.in(1), node.in(0).count(), to.out()));
        },
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{multiply(make({&kCrossEntropyGradient, y->inputs}), dy), nullptr};
        },
};

Value softmax(const Value& x) { return make({&kSoftmax, {x}}); }
Value cross_entropy(const Value& logits, const Value& target) {
  return make({&kCrossEntropy, {logits, target}});
}

}  // namespace motesmith::ops
