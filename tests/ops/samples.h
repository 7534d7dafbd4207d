#pragma once

#include "graphs.h"
#include "ops/estimation/attitude.h"
#include "ops/estimation/kalman.h"
#include "ops/estimation/tracking_ops.h"
#include "ops/features/companding.h"
#include "ops/features/random_kernels.h"
#include "ops/features/summary.h"
#include "ops/nn/trees.h"
#include "ops/rules/logic.h"
#include "ops/rules/symbolic.h"
#include "ops/signal/signal_ops.h"
#include "runtime/rules/ms_rules.h"

namespace motesmith {

// A use of an op on a signal of 9 rows and 3 channels. Gradient and state ops need none of their own, as they
// turn up in these samples' gradients and in stateful.h.
struct Sample {
  const char* name;
  Value (*build)(const Value& x);
};

inline std::vector<Sample> samples() {
  using namespace ops;
  using X = const Value&;
  static constexpr auto conv = [](X x, int taps, int outs, const WindowAxis& window_axis, bool relu = false) {
    return ops::conv(x, drawn({taps, x->type.channels(), outs}, 1), drawn({outs}, 2), {window_axis}, relu);
  };
  static constexpr auto image = [](X x) { return reshape(conv(x, 1, 12, {}), {6, 6, 3}); };
  static constexpr auto in_int8 = [](X x, Value (*step)(X)) {
    return dequantize(step(quantize(x, {{0.03F}, 5})));
  };
  static constexpr auto recurrence = [](X x, bool reverse) {
    const Scan loop{9, drawn({3}, 1), {x}, {drawn({3, 3}, 2, 0.3)}, reverse};
    return scan(loop, [](const std::vector<Value>& in) {
      const Value next = dense(in[0], in[2], in[1]);
      return std::vector{multiply(next, in[1]), next};
    });
  };
  static constexpr auto cell = [](X x, X recurring, bool gated) {
    Floats coefficients = noise(2 * 17, 4, 0.5);
    coefficients.resize(4 * 17, 0.4F);
    return fast_cell(x, drawn({3, 17}, 1), recurring, parameter("c", Tensor::of(coefficients, {4, 17})),
                     gated);
  };
  static constexpr auto counts = [] {
    return constant(Tensor::of<int16_t>({-32768, 0, 7, 32767, 5, 7, -900, 3, 7}, {3, 3}));
  };
  return {
      {"scan", [](X x) { return recurrence(x, false); }},
      {"functions",
       [](X x) {
         return logarithm(
             add(square_root(exponential(x)), absolute(quoted(add(x, drawn({3}, 1)), "x", false))));
       }},
      {"softplus", [](X x) { return softplus(scaled(x, 3)); }},
      {"sine", [](X x) { return add(sine(scaled(x, 3)), sine(x, 1)); }},
      {"spectrum", spectrum},
      {"kalman",
       [](X x) {
         const auto part = [&](int first, const Shape& shape) {
           return reshape(slice_rows(flatten(x), first, floats(shape).count()), shape);
         };
         const Value first = kalman_predict(zeros(belief_type(3).shape), part(0, {3}), part(3, {3, 7}));
         const Value moved = kalman_predict(first, part(9, {3}), part(12, {3, 4}));
         return kalman_report(
             kalman_update(moved, first, part(0, {2}), part(2, {2}), part(4, {2, 5}), {99, 3}));
       }},
      {"divide", [](X x) { return divide(x, exponential(drawn({3}, 1))); }},
      {"select", [](X x) { return select(compare(x, drawn({3}, 1), 5), scaled(x, 2), add(x, one_hot(x))); }},
      {"path",
       [](X x) {
         const Value truths = compare(flatten(x), zeros({1}), MS_GREATER);
         return path(slice_rows(truths, 0, 3), constant(Tensor::of<float>({1, 0, 1})), {0, 1, 1, 2, 0, 2});
       }},
      {"decode",
       [](X x) {
         const Value logits = slice_rows(flatten(x), 0, 3);
         const Diagram rule{{{}, {}, {1, 0, 1}, {1, 1, 0}, {0, 2, 3}, {3, 1, 4}}, 3};
         return decode(rule, logits, compare(logits, zeros({1}), MS_GREATER),
                       constant(Tensor::of<float>({1})));
       }},
      {"own_call",
       [](X x) {
         const char* source =
             "void twice(const float *x, int32_t n, const float *p, float *s, float *out) { (void)s; for "
             "(int i = 0; i < 2; ++i) out[i] = x[n - 1 - i] * p[0]; }\n";
         return own_call({"twice", source, 2}, x, drawn({1}, 1));
       }},
      {"peaks",
       [](X x) {
         const auto map = [&](int channels) { return rearrange(x, {3, 4, channels}, {7, 2, 1}); };
         return peaks(map(1), map(2), map(4), 4, 3);
       }},
      {"scan_reversed", [](X x) { return recurrence(x, true); }},
      {"map_rows", [](X x) { return map_rows(x, softmax); }},
      {"slice_rows", [](X x) { return slice_rows(conv(x, 1, 3, {}), 2, 4); }},
      {"concat",
       [](X x) {
         return concat({x, drawn({9, 2}, 1), multiply(x, x)});
       }},
      {"transpose",
       [](X x) {
         return transpose(reshape(x, {3, 3, 3}));
       }},
      {"add",
       [](X x) {
         return add(conv(x, 3, 3, {1, 1, 1, 1}), x, true);
       }},
      {"add_repeated", [](X x) { return add(x, drawn({3}, 1)); }},
      {"subtract", [](X x) { return subtract(x, mean(x)); }},
      {"multiply", [](X x) { return multiply(x, drawn({1}, 1)); }},
      {"dropout", [](X x) { return dropout(conv(x, 1, 2, {}), 0.5F, 0); }},
      {"conv_same",
       [](X x) {
         return conv(x, 4, 5, {1, 1, 1, 2}, true);
       }},
      {"conv_valid_strided", [](X x) { return conv(x, 3, 17, {2}); }},
      {"conv_dilated_past_the_window",
       [](X x) {
         return conv(x, 3, 7, {1, 16, 32});
       }},
      {"conv_dilated_strided",
       [](X x) {
         return conv(conv(x, 1, 8, {}), 3, 4, {2, 2, 2, 2});
       }},
      {"dense",
       [](X x) {
         return dense(flatten(x), drawn({27, 5}, 1), drawn({5}, 2), true);
       }},
      {"max_pool", [](X x) { return max_pool(conv(x, 1, 5, {}), {2}, {{2}}); }},
      {"dense_rows",
       [](X x) {
         return dense(x, drawn({3, 5}, 1), drawn({5}, 2));
       }},
      {"conv_image",
       [](X x) {
         return clamp(ops::conv(image(x), drawn({3, 2, 3, 6}, 3), drawn({6}, 4), {{2, 1, 1, 1}, {1, 2, 1}}),
                      -1, 9);
       }},
      {"depthwise",
       [](X x) {
         return depthwise(image(x), drawn({2, 4, 6}, 3), drawn({6}, 4), {{1, 2, 1}, {2, 1, 2, 1}}, true);
       }},
      {"depthwise_signal",
       [](X x) {
         return depthwise(conv(x, 1, 8, {}), drawn({3, 8}, 3), drawn({8}, 4), {{2, 2}}, true);
       }},
      {"depthwise_3x3",
       [](X x) {
         return depthwise(image(x), drawn({3, 3, 3}, 3), drawn({3}, 4), {{1, 1, 1}, {2, 1, 1, 1}});
       }},
      {"conv_image_gradient",
       [](X x) {
         return ops::conv(image(x), drawn({3, 2, 3, 5}, 3), drawn({5}, 4), {{2, 1, 1, 1}, {1, 2, 1}});
       }},
      {"max_pool_image",
       [](X x) {
         return max_pool(image(x), {2, 3}, {{2}, {3}});
       }},
      {"max_pool_overlapping",
       [](X x) {
         return max_pool(conv(x, 1, 2, {}), {3}, {{2, 1, 1, 1}});
       }},
      {"batch_norm",
       [](X x) { return batch_norm(conv(x, 1, 19, {}), drawn({19}, 3), drawn({19}, 4), true); }},
      {"layer_norm", [](X x) { return layer_norm(conv(x, 1, 7, {})); }},
      {"inverse_root", [](X x) { return inverse_root(sum_rows(multiply(x, x))); }},
      {"fast_cell",
       [](X x) {
         return cell(x, drawn({17, 17}, 2, 0.2), true);
       }},
      {"fast_cell_ungated_without_trace",
       [](X x) {
         return without_trace(cell(x, drawn({17, 17}, 2, 0.2), false));
       }},
      {"fast_cell_low_rank",
       [](X x) {
         return cell(x, dense(drawn({17, 2}, 2), drawn({2, 17}, 3, 0.3), zeros({17})), true);
       }},
      {"fast_cell_sparse",
       [](X x) {
         Floats weights = noise(17 * 17, 2, 0.3);
         for (float& weight : weights) weight = std::abs(weight) < 0.4F ? 0 : weight;
         return cell(x, parameter("sparse", Tensor::of(weights, {17, 17})), true);
       }},
      {"closeness",
       [](X x) {
         return closeness(dense(flatten(x), drawn({27, 6}, 5, 0.1), zeros({6})), drawn({6, 5}, 2, 0.15));
       }},
      {"squared_error", [](X x) { return squared_error(conv(x, 1, 3, {}), x); }},
      {"rounded",
       [](X x) {
         return clamp(rounded(x, {{0.01F}, -20}), -9, 9);
       }},
      {"average_pool",
       [](X x) {
         return average_pool(max_pool(image(x), {2, 2}, {{}, {}}), {3, 2}, {{2, 1, 1, 1}, {}});
       }},
      {"rearrange",
       [](X x) {
         return rearrange(x, {3, 2, 4}, {1, 0, -6}, 24);
       }},
      {"pad",
       [](X x) {
         return pad(x, {1, 0}, {2, 3}, 0.5F);
       }},
      {"logistic", logistic},
      {"tanh", ops::tanh},
      {"softmax_int8",
       [](X x) { return in_int8(x, [](X q) {
                   return softmax_int8(relabel(q, {{0.1F}, 0}), 1);
                 }); }},
      {"lookup",
       [](X x) {
         return in_int8(x, [](X q) {
           return lookup(q, {{Element::i8, {256}, {{1}}}, to_bytes(noise(64, 1))});
         });
       }},
      {"mean", [](X x) { return mean(conv(x, 1, 5, {})); }},
      {"repeat_rows", [](X x) { return repeat_rows(sum_rows(x), 4); }},
      {"cross_entropy",
       [](X x) {
         return cross_entropy(mean(x), constant(Tensor::of<float>({0.2F, 1.5F, 0})));
       }},
      {"clean", clean},
      {"from_counts",
       [](X x) {
         return multiply(x, from_counts(constant(Tensor::of<int16_t>({-9, 0, 7})), {1, 2, 3}));
       }},
      {"from_doubles",
       [](X x) {
         const Value levels = input("levels", floats({3}));
         const Graph centring = with_offsets({{levels}, {levels}}, std::vector{1e9, 0.0, -1e9});
         return multiply(x,
                         outputs_for(centring, {constant(Tensor::of<double>({1e9 + 0.5, 2, -1e9 - 3}))})[0]);
       }},
      {"compress", [](X x) { return compress(energy(x)); }},
      {"compand",
       [](X x) {
         return compand(x, {{-9, 2, 1, 0.1F}, {}, {9, 0.5F}});
       }},
      {"compand_fixed",
       [](X x) {
         const Value y = compand_fixed(compand(x, {{0, 9, 4, 0.1F}, {}, {2, 1}}));
         return dequantize(quantize(y, {{0.03F}, 5}));
       }},
      {"pixels",
       [](X x) {
         const Value pixels = constant(Tensor::of<uint16_t>({0, 40000, 65535}));
         const Value values = from_counts(pixels, {1, 1, 1});
         const Value levels =
             quantize_fixed(standardize(values, {9, 39990, 65000}, {1, 0.1F, 0.001F}), {{0.03F}, 5});
         const Value direct = dequantize(with_inputs(levels, {pixels, levels->inputs[1]}));
         return multiply(x, add(direct, scaled(values, 1e-5F)));
       }},
      {"standardize",
       [](X x) {
         return standardize(x, {0, 1, 2}, {9, 1, 0});
       }},
      {"magnitude",
       [](X x) {
         return magnitude(x, {2, 0, 1});
       }},
      {"minimum", minimum},
      {"maximum", maximum},
      {"variance", variance},
      {"mean_deviation", mean_deviation},
      {"mean_change", mean_change},
      {"entropy", entropy},
      {"zero_crossings", zero_crossings},
      {"standard_moment", [](X x) { return standard_moment(x, 3); }},
      {"autocorrelation", [](X x) { return autocorrelation(x, 2); }},
      {"correlation",
       [](X x) {
         return correlation(x, {0, 1, 1, 2});
       }},
      {"quartiles", quartiles},
      {"band_sums",
       [](X x) {
         return band_sums(spectrum(x), {1, 3, 9});
       }},
      {"fundamental", [](X x) { return fundamental(spectrum(x)); }},
      {"centroid", [](X x) { return centroid(spectrum(x)); }},
      {"max_power", [](X x) { return max_power(spectrum(x)); }},
      {"summary", [](X x) { return summary(x, 2 * MS_WANT_ENTROPY - 1); }},
      {"summary_unsorted", [](X x) { return summary(x, MS_WANT_KURTOSIS); }},
      {"periodogram",
       [](X x) {
         return concat({flatten(periodogram(x, mean(x))), periodogram_peak(x, mean(x))});
       }},
      {"fixed_statistics",
       [](X x) {
         const Value s = fixed_signal(clean(x));
         return concat({mean(s), minimum(s), maximum(s), variance(s), mean_deviation(s), mean_change(s),
                        compress_fixed(energy(s)), entropy(s), zero_crossings(s), standard_moment(s, 3),
                        standard_moment(s, 4), autocorrelation(s, 2), correlation(s, {0, 1, 2, 1}),
                        flatten(quartiles(s))});
       }},
      {"fixed_spectrum",
       [](X x) {
         const Value power = spectrum(fixed_signal(x));
         return concat(
             {flatten(band_sums(power, {1, 3, 9})), max_power(power), fundamental(power), centroid(power)});
       }},
      {"fixed_counts_and_magnitudes",
       [](X x) {
         return concat({variance(fixed_signal(x, {}, {2, 0, 1})),
                        variance(fixed_signal(counts(), {1e-4F, 1, 2})),
                        mean(fixed_signal(counts(), {1e-4F, 2e-4F, 1e-3F}, {0, 1, 2}))});
       }},
      {"fixed_scaling",
       [](X x) {
         const Value floats = standardize(x, {0, 1, 2}, {9, 1, 0});
         const Value levels = quantize_fixed(floats, {{0.03F}, 5});
         return concat({flatten(dequantize(levels)),
                        flatten(dequantize(with_inputs(levels, {counts(), levels->inputs[1]})))});
       }},
      {"butterworth",
       [](X x) { return butterworth(butterworth(x, Pass::low, 0.3, 3), Pass::high, 0.05, 2); }},
      {"log_bands",
       [](X x) {
         return concat({flatten(log_bands(x, {5, 2}, 3, Spacing::linear, 50, 1e-6F)),
                        flatten(log_bands(counts(), {2, 1}, 4, Spacing::mel, 8000, 1e-6F))});
       }},
      {"cepstrum",
       [](X x) {
         return cepstrum(log_bands(x, {9, 1}, 5, Spacing::mel, 8000, 1e-6F), 5, 3);
       }},
      {"fixed_butterworth",
       [](X x) {
         return concat({flatten(butterworth_fixed(x, {}, Pass::low, 0.3, 3)),
                        flatten(butterworth_fixed(counts(), {1e-4F, 2e-4F, 1e-3F}, Pass::high, 0.05, 2))});
       }},
      {"fixed_log_bands",
       [](X x) {
         const Value of_floats =
             log_bands_fixed(x, {.offsets = {0, 1, -2}}, {9, 1}, 5, Spacing::mel, 8000, 1e-6F);
         const Value of_counts = log_bands_fixed(counts(), {{1e-4F, 2e-4F, 1e-3F}, {0, 1, 0}}, {3, 2}, 2,
                                                 Spacing::linear, 50, 1e-6F);
         return concat(
             {flatten(cepstrum(of_floats, 5, 3)), flatten(from_counts(of_counts, Floats(6, kLogBandStep)))});
       }},
      {"packed_log_bands",
       [](X x) {
         const Value bands = log_bands_packed(counts(), {3, 2}, 2, Spacing::mel, 8000, 1e-6F);
         return concat({flatten(x), flatten(cepstrum(bands, 2, 2))});
       }},
      {"random_kernels",
       [](X x) {
         const ChannelMix plain{12, 3, 0, 256 * 4000 + 2, 256 * -900}, changes{11, 0, 1, 256 * 4095 + 1};
         const std::array<int16_t, 9> values{0x806, -900, -40, 0, 700, 0x7002, 0x4001, 0x3003, 0x1009};
         const std::vector<RandomKernel> kernels{
             {plain, 1, true, values}, {changes, 1, false, values}, {changes, 1, true, values}};
         return dequantize(random_kernels(to_counts(x, {0, 1, -1}, {900, 2e4F, 500}), kernels));
       }},
      {"attitude",
       [](X x) {
         const ImuMount mount{{0, 1, 2, 5, 4, 3}, 0.1F, {0.6F, 0, 0.8F}};
         const Value imu = concat({x, tanh(x)}), found = attitude(imu, mount, 1);
         return concat({found, flatten(level(imu, mount, found))});
       }},
      {"by_angle", [](X x) { return by_angle(x, 1, 0.4F); }},
      {"trees",
       [](X x) {
         const Tree tree{
             {4, 0, 1, 2}, {26, -20, 3, 4}, {.values = {1, -9}}, {.values = {127, 0}}, {.values = {-128, 3}}};
         return trees(quantize(flatten(x), {{0.03F}, 5}), {tree, {{.values = {2, 5}}}, tree}, {7, -300},
                      0.01F);
       }},
  };
}

}  // namespace motesmith
