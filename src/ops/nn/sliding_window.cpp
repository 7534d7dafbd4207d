#include "ops/nn/sliding_window.h"

#include <climits>

namespace motesmith::ops {
namespace {

constexpr ms_axis_t kSingleCell{1, 1, 1, 1, 1, 0};
// Keeps every offset into a padded input inside an int.
constexpr int64_t kMostPaddedValues = 1 << 28;

ms_axis_t axis_of(const Node& node, int length, int taps, const WindowAxis& window_axis,
                  int64_t& padded_values) {
  node.require(taps > 0 && window_axis.stride > 0 && window_axis.dilation > 0 && window_axis.before >= 0 &&
                   window_axis.after >= 0,
               "its window has a size, stride, dilation or padding out of range");
  const int64_t padded = int64_t{length} + window_axis.before + window_axis.after;
  const int64_t room = padded - 1 - int64_t{taps - 1} * window_axis.dilation;
  padded_values *= padded;
  node.require<TooLarge>(padded_values <= kMostPaddedValues, "its padding is too large");
  node.require(room >= 0, "its window is larger than its padded input");
  const auto out = static_cast<int>(room / window_axis.stride + 1);
  return {length,
          out,
          taps,
          out == 1 ? 1 : window_axis.stride,
          taps == 1 ? 1 : window_axis.dilation,
          window_axis.before};
}

}  // namespace

WindowAxis window_axis(int length, int taps, Padding padding, int stride, int dilation) {
  const int reach = (taps - 1) * dilation;
  if (padding != Padding::same) return {stride, dilation, padding == Padding::causal ? reach : 0};
  const int total = std::max((length - 1) / stride * stride + reach + 1 - length, 0);
  return {stride, dilation, total / 2, total - total / 2};
}

Attribute attribute_of(const WindowAxes& window_axes) { return from_bytes<int>(to_bytes(window_axes)); }
WindowAxes window_axes_of(const Node& node) { return from_bytes<WindowAxis>(to_bytes(node.list("sweeps"))); }

Value with_window_axes(const Value& node, const Value& x, const WindowAxes& window_axes) {
  Node changed = *node;
  changed.inputs[0] = x;
  changed.attributes["sweeps"] = attribute_of(window_axes);
  return make(std::move(changed));
}

bool is_padded(const Node& node) {
  return has_window(node) && std::ranges::any_of(window_axes_of(node), [](const WindowAxis& window_axis) {
           return window_axis.before + window_axis.after > 0;
         });
}

ms_conv_t geometry_of(const Node& node) {
  const TensorType& x = node.in(0);
  const bool has_weights = node.op->traits.has_weights;
  ms_conv_t conv{
      {x.rows(), x.rows(), 1, 1, 1, 0}, kSingleCell, x.channels(), node.in(has_weights).channels()};
  if (!has_window(node)) return conv;

  const WindowAxes window_axes = window_axes_of(node);
  const std::vector<int>& taps = has_weights ? node.in(1).shape : node.list("sizes");
  node.require((window_axes.size() == 1 || window_axes.size() == 2) &&
                   x.shape.size() == window_axes.size() + 1 && taps.size() >= window_axes.size(),
               "needs a signal or an image, and a stride and padding for each of its axes");
  int64_t padded_values = x.channels();
  conv.rows = axis_of(node, x.shape[0], taps[0], window_axes[0], padded_values);
  if (window_axes.size() == 2)
    conv.columns = axis_of(node, x.shape[1], taps[1], window_axes[1], padded_values);
  return conv;
}

Shape result_shape(const Node& node) {
  const ms_conv_t conv = geometry_of(node);
  const size_t axes = node.in(0).shape.size();
  if (axes == 1) return {conv.outs};
  return axes == 2 ? Shape{conv.rows.out, conv.outs} : Shape{conv.rows.out, conv.columns.out, conv.outs};
}

Place geometry_record(Lowering& to, const ms_conv_t& conv) {
  return to.record(
      "shape", "ms_conv_t", conv,
      {"rows.in", "rows.out", "rows.taps", "rows.stride", "rows.dilation", "rows.pad", "columns.in",
       "columns.out", "columns.taps", "columns.stride", "columns.dilation", "columns.pad", "ins", "outs"});
}

int lead_of(const ms_conv_t& conv, int pixels) {
  const auto first_read = [](const ms_axis_t& axis, int output) {
    return std::max(output * axis.stride - axis.pad, 0);
  };
  int lead = 0, needed_from = INT_MAX;
  for (int pixel = pixels_of(conv) - 1; pixel >= 0; --pixel) {
    const int row = first_read(conv.rows, pixel / conv.columns.out);
    const int column = first_read(conv.columns, pixel % conv.columns.out);
    needed_from = std::min(needed_from, (row * conv.columns.in + column) * conv.ins);
    const int written = pixels == 0 ? pixel + 1 : pixel / pixels * pixels;
    lead = std::max(lead, written * conv.outs - needed_from);
  }
  return lead;
}

}  // namespace motesmith::ops
