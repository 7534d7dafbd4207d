// This file has batch and layer normalisation. On the device, a batch is one example.
#include "simd/normalization.h"
#include "ops/define.h"

namespace motesmith::ops {
namespace {

// A large layer is normalised over parts of the batch, whose values then stay in cache from one layer to the
// next. A part has at least this many examples, and this many values for each channel.
constexpr int kFewestExamples = 8, kFewestRows = 768;

// The inputs of batch normalisation are the first four, and its gradients add the others.
enum NormInput { kX, kStatistics, kGain, kOffset, kDy, kGradientMeans };

TensorType statistics_type(const Node& node) {
  const TensorType &x = float_input(node), channel = floats({x.channels()});
  TensorType pair = floats({2, x.channels()});
  const TensorType wanted[] = {x, pair, channel, channel, x, pair};
  for (size_t i = 0; i < node.inputs.size(); ++i)
    node.require(node.in(i) == wanted[i], "an input does not match the channels");
  return pair;
}

TensorType normalized_type(const Node& node) { return statistics_type(node).with_shape(node.in(kX).shape); }

Value as_rows(const Value& x) { return reshape(x, {x->type.rows(), x->type.channels()}); }
Value row_of_pair(const Value& pair, int row) { return flatten(slice_rows(pair, row, 1)); }
Value pair_of(const Value& first, const Value& second) {
  return reshape(concat({first, second}), {2, first->type.channels()});
}

// This defines batch normalisation in simpler ops.
struct Normalized {
  Value inverse, standard, y;

  Normalized(const Node& node, const Values& in)
      : inverse(inverse_root(row_of_pair(in[kStatistics], 1))),
        standard(multiply(subtract(in[kX], row_of_pair(in[kStatistics], 0)), inverse)),
        y(add(multiply(standard, in[kGain]), in[kOffset], node.integer("relu") != 0)) {}
  Value passed(const Value& dy) const { return y->integer("relu") != 0 ? relu_gradient(dy, y) : dy; }
};

// Each example gets a copy of the batch's statistics.
void share_with_batch(const Batch& batch, int columns) {
  for (int i = 1; i < batch.examples; ++i) std::copy_n(batch.out, 2 * columns, batch.out + i * 2 * columns);
}

template <class Step>
Forward over_the_batch(const Node& node, Step step) {
  const auto run = [step, rows = node.in(kX).rows(), columns = node.in(kX).channels(),
                    relu = node.integer("relu") != 0](const Batch& batch) {
    step({batch.examples * rows, columns, batch.in[kX], batch.in[kStatistics], batch.in[kGain],
          batch.in[kOffset], MS_LEAST_VARIANCE, relu},
         batch);
  };
  return {.run = run, .shared_inputs = 1U << kGain | 1U << kOffset};
}

}  // namespace

extern const Op kMoments{
    .name = "moments",
    .inputs = 1,
    .type = statistics_type,
    .lower =
        [](const Node& node, Lowering& to) {
          lower_as(node, to, [](const Values& in) {
            return pair_of(mean(as_rows(in[kX])), variance(as_rows(in[kX])));
          });
        },
    .forward =
        [](const Node& node) {
          const auto run = [rows = node.in(kX).rows(), columns = node.type.channels()](const Batch& batch) {
            simd::moments(batch.in[kX], batch.examples * rows, columns, batch.out);
            share_with_batch(batch, columns);
          };
          return Forward{
              .run = run,
              .least_examples = std::max(kFewestExamples, (kFewestRows - 1) / node.in(kX).rows() + 1)};
        },
    .gradient = accounted_elsewhere,
};

extern const Op kBatchNormGradientMeans{
    .name = "batch_norm_trends",
    .inputs = 5,
    .type = statistics_type,
    .lower =
        [](const Node& node, Lowering& to) {
          lower_as(node, to, [&](const Values& in) {
            const Normalized of(node, in);
            const Value dy = of.passed(in[kDy]);
            return pair_of(mean(as_rows(dy)), mean(as_rows(multiply(dy, of.standard))));
          });
        },
    .forward =
        [](const Node& node) {
          return over_the_batch(node, [](const simd::Normalization& of, const Batch& batch) {
            simd::normalize_gradient_means(of, batch.in[kDy], batch.out);
            share_with_batch(batch, of.columns);
          });
        },
};

extern const Op kBatchNormGradient{
    .name = "batch_norm_gradient",
    .inputs = 6,
    .type = normalized_type,
    .lower =
        [](const Node& node, Lowering& to) {
          lower_as(node, to, [&](const Values& in) {
            const Normalized of(node, in);
            const Value trend = add(multiply(of.standard, row_of_pair(in[kGradientMeans], 1)),
                                    row_of_pair(in[kGradientMeans], 0));
            return multiply(subtract(of.passed(in[kDy]), trend), multiply(of.inverse, in[kGain]));
          });
        },
    .forward =
        [](const Node& node) {
          return over_the_batch(node, [](const simd::Normalization& of, const Batch& batch) {
            simd::normalize_gradient(of, batch.in[kDy], batch.in[kGradientMeans], batch.out);
          });
        },
};

extern const Op kBatchNorm{
    .name = "batch_norm",
    .inputs = 4,
    .type = normalized_type,
    .lower =
        [](const Node& node, Lowering& to) {
          lower_as(node, to, [&](const Values& in) { return Normalized(node, in).y; });
        },
    .forward =
        [](const Node& node) {
          return over_the_batch(node, [](const simd::Normalization& of, const Batch& batch) {
            simd::normalize(of, batch.out);
          });
        },
    .gradient =
        [](const Value& y, const Value& dy) {
          Values in = y->inputs;
          in.push_back(dy);
          in.push_back(make({&kBatchNormGradientMeans, in, y->attributes}));
          const Value sums = scaled(in[kGradientMeans], static_cast<float>(y->type.rows()));
          return Values{make({&kBatchNormGradient, in, y->attributes}), nullptr, row_of_pair(sums, 1),
                        row_of_pair(sums, 0)};
        },
};

extern const Op kLayerNormGradient{
    .name = "layer_norm_gradient",
    .inputs = 2,
    .type = two_alike,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_layer_norm_gradient)(to.in(0), to.in(1), node.type.rows(),
                                                          node.type.channels(), to.out()));
        },
};

extern const Op kLayerNorm{
    .name = "layer_norm",
    .inputs = 1,
    .type = same_floats,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_layer_norm)(to.in(0), node.type.rows(), node.type.channels(), to.out()));
        },
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{make({&kLayerNormGradient, {dy, y->inputs[0]}})};
        },
    .traits = {.reach = Reach::same_row, .trains_slowly = true},
};

Value batch_norm(const Value& x, const Value& gain, const Value& offset, bool relu) {
  return make({&kBatchNorm, {x, make({&kMoments, {x}}), gain, offset}, {{"relu", static_cast<int>(relu)}}});
}

Value layer_norm(const Value& x) { return make({&kLayerNorm, {x}}); }

}  // namespace motesmith::ops
