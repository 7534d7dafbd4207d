#pragma once

#include <functional>
#include <string>
#include <vector>

#include "graph/graph.h"
#include "ops/registry.h"

// These functions build nodes. A signal is [time, channels], and an image [rows, columns, channels]; "rows"
// are indices of the first axis. Where inputs are int8, `quantization` is that of the result, and the
// arithmetic is TFLite Micro's.
namespace motesmith::ops {

Value input(std::string name, TensorType type);
Value constant(Tensor tensor, std::string name = "");
Value zeros(const Shape& shape);
Value parameter(std::string name, Tensor tensor);

// A variable keeps its value between calls. `assign` stands for the variable's new value, and belongs among a
// graph's effects.
Value variable(std::string name, TensorType type);
Value assign(const Value& variable, const Value& value);
// Replaces each NaN with its channel's last reading, which a variable of this name keeps between calls.
Value hold(const std::string& name, const Value& x);

// A scan is a bounded loop. The body's inputs are the carry if there is one, a row of each sequence, and each
// captured value. Its first output is a row of the result, and its second the next carry.
struct Scan {
  int steps;
  Value carry;
  std::vector<Value> sequences, captured;
  bool reverse = false;
};
using ScanBody = std::function<std::vector<Value>(const std::vector<Value>& inputs)>;
Value scan(const Scan& loop, const ScanBody& body);
Value map_rows(const Value& x, const std::function<Value(const Value& row)>& function);

Value reshape(const Value& x, Shape shape);
Value flatten(const Value& x);
Value slice_rows(const Value& x, int first, int count);
// Concatenates along the last axis.
Value concat(std::vector<Value> parts);
// Swaps the last two axes.
Value transpose(const Value& x);

// Element i0, i1... of the result is x's element number first + i0 * steps[0] + i1 * steps[1]..., so this
// slices, permutes, reverses and repeats.
Value rearrange(const Value& x, Shape shape, std::vector<int> steps, int first = 0);
// `before` and `after` have a count for each axis. For int8, `value` is a quantised value.
Value pad(const Value& x, std::vector<int> before, std::vector<int> after, float value);
// Keeps the bytes, and gives them other quantisation parameters.
Value relabel(const Value& x, Quantization quantization);

// b has a's shape, or its last axes, or one value.
Value add(const Value& a, const Value& b, bool relu = false, Quantization quantization = {});
Value subtract(const Value& a, const Value& b, Quantization quantization = {});
Value multiply(const Value& a, const Value& b, Quantization quantization = {});
Value scaled(const Value& x, float factor);
// For int8, the bounds are quantised values. For floats they may be infinite.
Value clamp(const Value& x, float low, float high);
// Applies any function of one byte. The table has 256 results, in the order of x's bytes read as unsigned,
// and gives the result its element type and quantisation parameters.
Value lookup(const Value& x, Tensor table);
// These take floats. In int8, they are lookup tables.
Value logistic(const Value& x);
// Computes log(1 + exp(x)), which is minus the logarithm of the logistic of -x.
Value softplus(const Value& x);
Value tanh(const Value& x);
// Computes 1 / sqrt(x + 1e-5).
Value inverse_root(const Value& x);
Value relu_gradient(const Value& dy, const Value& y);
// Dropout is the identity, except while training. Nodes with the same `salt` and size drop the same values.
Value dropout(const Value& x, float rate, int salt);

// This says how a window moves along one axis, and how many cells of padding lie before and after the input.
struct WindowAxis {
  int stride = 1, dilation = 1, before = 0, after = 0;
};
// A signal has one axis. An image has one for its rows and one for its columns.
using WindowAxes = std::vector<WindowAxis>;
enum class Padding { valid, same, causal };
WindowAxis window_axis(int length, int taps, Padding padding, int stride = 1, int dilation = 1);

// int8 layers take constant int8 weights with one scale or one for each output, and a constant int32 bias.
// weights are [taps, in, out] for a signal, and [rows, columns, in, out] for an image.
Value conv(const Value& x, const Value& weights, const Value& bias, const WindowAxes& window_axes,
           bool relu = false, Quantization quantization = {});
// The weights are [taps, out] or [rows, columns, out]. Output o reads input channel o / (out / in).
Value depthwise(const Value& x, const Value& weights, const Value& bias, const WindowAxes& window_axes,
                bool relu = false, Quantization quantization = {});
// x is [in] or [rows, in], and weights are [in, out].
Value dense(const Value& x, const Value& weights, const Value& bias, bool relu = false,
            Quantization quantization = {});

// Normalises each channel over the rows of all the examples in a batch.
Value batch_norm(const Value& x, const Value& gain, const Value& offset, bool relu);
// Normalises each row over its channels.
Value layer_norm(const Value& x);

// Gives the last state of ms_cell.h's recurrent cell over a signal. The weights are [channels, units] and
// [units, units]; one that is a dense layer on two constants stays in those factors when it is quantised.
Value fast_cell(const Value& x, const Value& input_weights, const Value& state_weights,
                const Value& coefficients, bool gated);
// A cell keeps every step's values for its gradient. This is the same cell without them.
Value without_trace(const Value& cell);

// Computes the RBF kernel exp(-squared distance) from x to each column of `prototypes`, as floats.
Value closeness(const Value& x, const Value& prototypes);
// Computes the mean of the squared differences.
Value squared_error(const Value& a, const Value& b);

// `sizes` has a size for each window axis. Padding takes no part in a maximum or an average, and an int8
// result keeps its input's quantisation parameters.
Value max_pool(const Value& x, std::vector<int> sizes, const WindowAxes& window_axes);
Value average_pool(const Value& x, std::vector<int> sizes, const WindowAxes& window_axes);
// Averages over the rows of a signal.
Value mean(const Value& x, Quantization quantization);
inline Value mean(const Value& x) { return mean(x, {}); }
// Sums over every axis but the last.
Value sum_rows(const Value& x);
Value repeat_rows(const Value& x, int rows);

// Takes floats with one axis.
Value softmax(const Value& x);
// Works along the last axis. The result has a scale of 1/256 and a zero point of -128.
Value softmax_int8(const Value& x, float beta);
// `target` is each class's weight in the loss, and need not sum to 1.
Value cross_entropy(const Value& logits, const Value& target);

Value quantize(const Value& x, Quantization quantization);
Value dequantize(const Value& x);
// Quantises and dequantises. This is the fake quantisation of quantisation-aware training.
Value rounded(const Value& x, const Quantization& quantization);

// ms_features.h and ms_float.h describe the ops from here on.
Value clean(const Value& x);
Value from_counts(const Value& x, const std::vector<float>& scales);
Value to_counts(const Value& x, const std::vector<float>& centres, const std::vector<float>& gains);
// Makes a graph of floats take doubles, and subtract these offsets from its channels first. With no offsets,
// the graph is unchanged.
Graph with_offsets(const Graph& graph, std::span<const double> offsets);
Value compress(const Value& x);
// The limit is in standard deviations. Without one, an outlier would coarsen every feature's 8 bits.
inline constexpr float kUsualLimit = 5;
Value standardize(const Value& x, const std::vector<float>& means, const std::vector<float>& gains,
                  float limit = kUsualLimit);
Value magnitude(const Value& x, std::vector<int> axes);

// Converts clean floats or counts, or with `axes` their magnitudes, to the fixed-point form of ms_fixed.h.
// `mean` and the statistics below take it in place of a signal, and then do only integer work on each sample.
Value fixed_signal(const Value& x, const std::vector<float>& count_scales = {}, std::vector<int> axes = {});
Value compress_fixed(const Value& x);
// Replaces a `standardize` node and its quantisation with one integer step, which also accepts counts.
Value quantize_fixed(const Value& standardized, Quantization quantization);

// This is the size of a signal or a spectrum, whether in floats or in fixed point.
struct SignalExtent {
  int length, channels;
};
SignalExtent extent_of(const TensorType& type);

Value minimum(const Value& x);
Value maximum(const Value& x);
Value variance(const Value& x);
Value mean_deviation(const Value& x);
Value mean_change(const Value& x);
Value energy(const Value& x);
Value entropy(const Value& x);
Value zero_crossings(const Value& x);
Value standard_moment(const Value& x, int order);
Value autocorrelation(const Value& x, int lag);
Value correlation(const Value& x, std::vector<int> pairs);
Value quartiles(const Value& x);

// Computes a power spectrum with a Hann window. It is padded to a power of two, and scaled so that its rows
// sum to about the variance.
Value spectrum(const Value& x);
Value band_sums(const Value& x, std::vector<int> edges);
Value max_power(const Value& spectrum);
Value fundamental(const Value& spectrum);
Value centroid(const Value& spectrum);

}  // namespace motesmith::ops
