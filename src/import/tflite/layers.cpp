// This file imports convolutions, pools and dense layers.
#include <algorithm>

#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

using WindowOp = std::function<Value(const Value& x, const Shape& taps, const ops::WindowAxes& window_axes)>;

const Operand& image(const OperatorContext& step) {
  expect(step.real(0).rank() == 4, "its input does not have 4 axes");
  return step.real(0);
}

int64_t reach_of(int taps, int dilation) { return int64_t{taps - 1} * dilation + 1; }

template <class Options>
ops::WindowAxes read_window_axes(const Options& options, const Shape& x, const Shape& taps,
                                 const Shape& dilations) {
  const bool same = options.padding() == schema::Padding::SAME;
  expect(same || options.padding() == schema::Padding::VALID, "its kind of padding is unknown");
  ops::WindowAxes window_axes;
  for (const int axis : {0, 1}) {
    const int stride = axis == 0 ? options.row_stride() : options.column_stride();
    expect(std::min({stride, taps[axis], dilations[axis]}) > 0, "a stride, size or dilation is below 1");
    support(std::max<int64_t>({stride, dilations[axis], reach_of(taps[axis], dilations[axis])}) <= 32767,
            "a stride or a window is longer than 32767");
    window_axes.push_back(ops::window_axis(
        x[axis + 1], taps[axis], same ? ops::Padding::same : ops::Padding::valid, stride, dilations[axis]));
  }
  return window_axes;
}

// Moves a window over [batch, rows, columns, channels]. Axes on which it has nothing to do are left out,
// which turns a wrapped Conv1D back into a signal's.
Operand slide(const Operand& x, const Shape& taps, const ops::WindowAxes& window_axes,
              const WindowOp& build) {
  Shape shape, kept, kept_taps;
  ops::WindowAxes kept_window_axes;
  for (int axis = 0; axis < 3; ++axis) {
    const int size = axis > 0 ? taps[axis - 1] : 1;
    const ops::WindowAxis window_axis = axis > 0 ? window_axes[axis - 1] : ops::WindowAxis{};
    const int length = x.shape[axis] + window_axis.before + window_axis.after;
    const int64_t room = length - reach_of(size, window_axis.dilation);
    expect(room >= 0, "its window is larger than its input");
    shape.push_back(static_cast<int>(room / window_axis.stride + 1));
    if (length == 1 && (axis < 2 || !kept.empty())) continue;
    kept.push_back(x.shape[axis]);
    kept_taps.push_back(size);
    kept_window_axes.push_back(window_axis);
  }
  if (kept.size() == 3) {
    // The images become one tall image, and the rows that straddle two of them are dropped.
    support(window_axes[0].stride == 1 && window_axes[0].before + window_axes[0].after == 0,
            "its batch is larger than 1");
    const Operand tall =
        slide(x.with_shape({1, kept[0] * kept[1], kept[2], x.shape[3]}), taps, window_axes, build);
    std::vector<int> steps = row_major_steps(tall.shape);
    steps[0] = kept[1] * steps[1];
    shape.push_back(tall.shape[3]);
    return rearranged(tall, shape, steps);
  }
  kept.push_back(x.shape[3]);
  const Value y = build(x.as(kept), kept_taps, kept_window_axes);
  shape.push_back(y->type.channels());
  return operand_of(y, shape);
}

const Operand& stored_weights(const OperatorContext& step, int rank) {
  const Operand& weights = step.weights(1);
  support(weights.numbers != nullptr, "its weights are not constant");
  expect(weights.rank() == rank && weights.count() > 0, "its weights have the wrong shape");
  return weights;
}

// Returns the weights in the type that the layer computes in, since a float layer may store them as int8.
Operand layer_weights(const OperatorContext& step, int rank, int out_axis) {
  const Operand &x = step.real(0), &weights = stored_weights(step, rank);
  if (x.element == Element::f32 && bytes_of(weights.element) == 1) return dequantized(weights);
  expect(weights.element == x.element, "its weights have the wrong type");
  support(weights.quantization.zero_point == 0, "weights have a zero point other than 0");
  expect(weights.quantization.scales.size() <= 1 || weights.scale_axis == out_axis,
         "its weights' scales are on the wrong axis");
  if (x.element == Element::i8) {
    check_factor(double{x.quantization.scale()} * std::ranges::max(weights.quantization.scales) /
                 step.declared().quantization.scale());
  }
  return weights;
}

Value layer_bias(const OperatorContext& step, int outs) {
  const Element element = step.real(0).element == Element::i8 ? Element::i32 : Element::f32;
  if (!step.has(2)) return Operand{element, {outs}}.with_numbers(Numbers(outs)).node();
  const Operand& bias = step.in(2);
  support(bias.numbers != nullptr, "its bias is not constant");
  expect(bias.element == element && bias.count() == outs, "its bias has the wrong type or size");
  return bias.as({outs});
}

// Expands a grouped convolution's weights to [out, rows, columns, in], with zeros for the channels outside
// each output's group.
Operand ungrouped(const OperatorContext& step, const Operand& weights, int ins) {
  const int outs = weights.shape[0], width = weights.shape[3], groups = ins / width;
  const Shape shape{outs, weights.shape[1], weights.shape[2], ins};
  step.tensors.spend(count_of(shape) - weights.count());
  Numbers all(count_of(shape));
  for (int i = 0, per_group = weights.count() / groups; i < weights.count(); ++i)
    all[i / width * ins + i / per_group * width + i % width] = (*weights.numbers)[i];
  Operand result = weights.with_numbers(std::move(all));
  result.shape = shape;
  return result;
}

Operand import_convolution(const OperatorContext& step) {
  return convolved(step, image(step), window_axes_of(step));
}

Operand import_pool(const OperatorContext& step) {
  const auto& options = step.options<schema::PoolOptions>();
  const Operand& x = image(step);
  const Shape sizes{options.rows(), options.columns()};
  const WindowOp pool = step.op.code == Code::MAX_POOL_2D ? ops::max_pool : ops::average_pool;
  return step.activated(slide(x, sizes, read_window_axes(options, x.shape, sizes, {1, 1}), pool),
                        options.activation());
}

Operand import_dense(const OperatorContext& step) {
  const auto& options = step.options<schema::DenseOptions>();
  support(options.weights_format() == 0, "its weights are shuffled");
  const Operand &x = step.real(0), weights = layer_weights(step, 2, 0);
  const int outs = weights.shape[0], ins = weights.shape[1], rows = x.count() / ins;
  expect(rows * ins == x.count(), "its weights do not match its input");
  Shape shape = options.keep_axes() && x.rank() > 0 ? x.shape : Shape{rows, ins};
  shape.back() = outs;
  const Value y = ops::dense(x.as(without_batch({rows, ins})), transposed(weights, {1, 0}).as({ins, outs}),
                             layer_bias(step, outs), false, step.declared().quantization);
  return step.activated(operand_of(y, shape), options.activation());
}

constexpr OperatorImporter kLayerRules[] = {{Code::CONV_2D, import_convolution},
                                            {Code::DEPTHWISE_CONV_2D, import_convolution},
                                            {Code::MAX_POOL_2D, import_pool},
                                            {Code::AVERAGE_POOL_2D, import_pool},
                                            {Code::FULLY_CONNECTED, import_dense}};

}  // namespace

OperatorImporters layer_importers() { return kLayerRules; }

ops::WindowAxes window_axes_of(const OperatorContext& layer) {
  const Shape& weights = stored_weights(layer, 4).shape;
  const auto read = [&](const auto& options) {
    return read_window_axes(options, image(layer).shape, {weights[1], weights[2]},
                            {options.row_dilation(), options.column_dilation()});
  };
  return layer.op.code == Code::CONV_2D ? read(layer.options<schema::ConvOptions>())
                                        : read(layer.options<schema::DepthwiseOptions>());
}

Operand convolved(const OperatorContext& layer, const Operand& x, const ops::WindowAxes& window_axes) {
  const bool is_conv = layer.op.code == Code::CONV_2D;
  Operand weights = layer_weights(layer, 4, is_conv ? 0 : 3);
  // A depthwise layer is a convolution with a group for each input channel.
  if (!is_conv) weights = transposed(weights, {3, 1, 2, 0});
  const Shape taps{weights.shape[1], weights.shape[2]};
  const int ins = x.shape[3], outs = weights.shape[0], width = weights.shape[3];
  expect(ins % width == 0 && outs % (ins / width) == 0 && (is_conv || width == 1),
         "its weights do not match its input");
  const bool depthwise = !is_conv || (width == 1 && ins > 1);
  if (!depthwise && width < ins) weights = ungrouped(layer, weights, ins);
  weights = transposed(weights, {1, 2, 3, 0});

  const auto build = [&](const Value& input, Shape shape, const ops::WindowAxes& kept) {
    if (!depthwise) shape.push_back(ins);
    shape.push_back(outs);
    return (depthwise ? ops::depthwise : ops::conv)(input, weights.as(shape), layer_bias(layer, outs), kept,
                                                    false, layer.declared().quantization);
  };
  return layer.activated(slide(x, taps, window_axes, build),
                         is_conv ? layer.options<schema::ConvOptions>().activation()
                                 : layer.options<schema::DepthwiseOptions>().activation());
}

}  // namespace motesmith::importer::tflite
