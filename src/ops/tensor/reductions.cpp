#include <bit>

#include "ops/features/statistic.h"
#include "ops/nn/int8.h"
#include "simd/vectors.h"

namespace motesmith::ops {
namespace {

TensorType mean_type(const Node& node) {
  if (!is_int8(node)) return value_per_channel<Element::i16>(node);
  node.require(node.in(0).shape.size() == 2, "needs a signal of [time, channels]");
  return layer_type(node, {node.in(0).channels()});
}

void lower_mean(const Node& node, Lowering& to) {
  if (!is_int8(node)) {
    CALL_EITHER(ms_mean, to.out());
    return;
  }
  const int rows = node.in(0).rows(), channels = node.type.channels();
  // TFLite Micro folds the division into the multiplier, keeping as many bits as the shift allows.
  const Quantization &in = node.in(0).quantization, &out = node.type.quantization;
  const auto [mantissa, shift] = Multiplier::of(static_cast<double>(in.scale()) / out.scale());
  const int extra = std::min<int>(std::bit_width(static_cast<unsigned>(rows)) - 1, 31 + shift);
  const auto divided = static_cast<int32_t>((int64_t{mantissa} << extra) / rows);
  const Place mean =
      to.record("mean", "ms_mean_t", ms_mean_t{in.zero_point, out.zero_point, divided, shift - extra},
                {"in_zero", "out_zero", "multiplier", "shift"});
  to.call(KERNEL(ms_mean_s8)(mean, to.in(0), rows, channels, to.out()));
}

Forward mean_forward(const Node& node) {
  return {[rows = node.in(0).rows(), columns = node.type.channels()](const Batch& batch) {
    std::fill_n(batch.out, batch.examples * columns, 0.0F);
    for (int i = 0; i < batch.examples; ++i) {
      simd::add_rows(batch.in[0] + i * rows * columns, rows, columns, 1.0F / rows, batch.out + i * columns);
    }
  }};
}

Values mean_gradient(const Value& y, const Value& dy) {
  const int rows = y->in(0).rows();
  return {repeat_rows(scaled(dy, 1.0F / rows), rows)};
}

}  // namespace

extern const Op kMean{
    .name = "mean",
    .inputs = 1,
    .type = mean_type,
    .lower = lower_mean,
    .forward = mean_forward,
    .gradient = mean_gradient,
    .to_int8 =
        [](const Int8Request& request) {
          return requantized(request, request.inputs, request.inputs[0]->type.quantization.scale() / 256);
        },
    .traits = {.keeps_channels = true},
};

extern const Op kSumRows{
    .name = "sum_rows",
    .inputs = 1,
    .type = [](const Node& node) { return floats({float_input(node).channels()}); },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place edges = to.table("edges", Tensor::of<int32_t>({0, node.in(0).rows()}));
          to.call(KERNEL(ms_band_sums)(to.in(0), node.type.channels(), edges, 1, to.out()));
        },
    .forward =
        [](const Node& node) {
          const auto run = [rows = node.in(0).rows(), columns = node.type.channels()](const Batch& batch) {
            simd::add_rows(batch.in[0], batch.examples * rows, columns, 1, batch.out);
          };
          return Forward{.run = run, .sums_examples = true};
        },
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{reshape(repeat_rows(dy, y->in(0).rows()), y->in(0).shape)};
        },
};

extern const Op kRepeatRows{
    .name = "repeat_rows",
    .inputs = 1,
    .type =
        [](const Node& node) {
          node.require(float_input(node).shape.size() == 1, "needs one axis");
          return floats({node.integer("rows"), node.in(0).channels()});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const int bytes = node.in(0).bytes();
          to.loop(node.type.rows(),
                  [&](int loop) { to.copy(walking(to.out(), loop, bytes), to.in(0), bytes); });
        },
    .forward =
        [](const Node& node) {
          return Forward{[rows = node.type.rows(), columns = node.type.channels()](const Batch& batch) {
            for (int i = 0; i < batch.examples; ++i) {
              simd::repeat_row(batch.in[0] + i * columns, rows, columns, 1, batch.out + i * rows * columns);
            }
          }};
        },
    .gradient = [](const Value&, const Value& dy) { return Values{sum_rows(dy)}; },
};

Value mean(const Value& x, Quantization quantization) {
  return make({&kMean, {x}, {}, {.quantization = std::move(quantization)}});
}
Value sum_rows(const Value& x) { return make({&kSumRows, {x}}); }
Value repeat_rows(const Value& x, int rows) { return make({&kRepeatRows, {x}, {{"rows", rows}}}); }

}  // namespace motesmith::ops
