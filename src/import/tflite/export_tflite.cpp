#include "import/tflite/export_tflite.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "import/tflite/model_writer.h"
#include "ops/nn/sliding_window.h"

namespace motesmith::importer::tflite {
namespace {

using schema::Code;

TensorType batched(TensorType type) {
  type.shape.insert(type.shape.begin(), 1);
  return type;
}

// Inside the file a signal is an image of one row, so that no layer needs a reshape.
TensorType as_stored(const TensorType& type) {
  return type.shape.size() == 2 ? batched(batched(type)) : batched(type);
}

template <class T>
std::vector<T> for_image(std::vector<T> per_axis, T for_one_row) {
  if (per_axis.size() == 1) per_axis.insert(per_axis.begin(), for_one_row);
  return per_axis;
}

Shape window_of(const Node& node) {
  if (node.inputs.size() == 1) return for_image(node.list("sizes"), 1);
  return for_image(
      Shape(node.in(1).shape.begin(), node.in(1).shape.begin() + std::ssize(node.in(0).shape) - 1), 1);
}

// Returns nothing if the node's padding is neither VALID nor SAME.
std::optional<schema::Padding> padding_of(const Node& node) {
  if (!ops::is_padded(node)) return schema::Padding::VALID;
  const ops::WindowAxes window_axes = for_image(ops::window_axes_of(node), {});
  for (const int axis : {0, 1}) {
    const ops::WindowAxis& own = window_axes[axis];
    const int length = as_stored(node.in(0)).shape[axis + 1];
    const ops::WindowAxis same =
        ops::window_axis(length, window_of(node)[axis], ops::Padding::same, own.stride, own.dilation);
    if (own.before != same.before || as_stored(node.type).shape[axis + 1] != (length - 1) / own.stride + 1)
      return {};
  }
  return schema::Padding::SAME;
}

schema::Activation activation_of(const Node& node) {
  return node.integer("relu") != 0 ? schema::Activation::RELU : schema::Activation::NONE;
}

class Exporter {
 public:
  Bytes file_of(const Graph& network) {
    const Value &x = network.inputs[0], &y = network.outputs[0];
    const int input = file_.add_tensor(batched(x->type), "input");
    tensors_[x] = reshaped(input, batched(x->type), as_stored(x->type));
    for (const Value& node : schedule(network)) {
      if (node->data || node == x) continue;
      tensors_[node] = (this->*writers().at(node->op))(*node);
    }
    return file_.finish(input, reshaped(tensor_of(y), as_stored(y->type), batched(y->type)));
  }

  using Writer = int (Exporter::*)(const Node&);
  static const std::map<const Op*, Writer>& writers() {
    static const std::map<const Op*, Writer> table{
        {&ops::kConv, &Exporter::conv},        {&ops::kDepthwise, &Exporter::depthwise},
        {&ops::kDense, &Exporter::dense},      {&ops::kMaxPool, &Exporter::pool},
        {&ops::kAveragePool, &Exporter::pool}, {&ops::kAdd, &Exporter::add},
        {&ops::kMean, &Exporter::mean},        {&ops::kReshape, &Exporter::reshape},
        {&ops::kSliceRows, &Exporter::slice}};
    return table;
  }

 private:
  int tensor_of(const Value& x) {
    return x->data ? file_.add_tensor(as_stored(x->type), x->name, x->data->bytes) : tensors_.at(x);
  }

  int integers(const std::vector<int>& values, const Shape& shape = {}) {
    const Tensor tensor = Tensor::of(values, shape);
    return file_.add_tensor(tensor.type, "", tensor.bytes);
  }

  int result(Code code, const std::vector<int>& inputs, const Node& node, ModelWriter::Options options) {
    return file_.add_operator(code, inputs, as_stored(node.type), node.name, options);
  }

  int reshaped(int tensor, const TensorType& from, const TensorType& to) {
    return from == to ? tensor : file_.add_operator(Code::RESHAPE, {tensor, integers(to.shape)}, to, "");
  }

  // Returns the node's input tensor, with an explicit PAD operator if its padding is neither VALID nor SAME.
  int window_input(const Node& node) {
    const int x = tensor_of(node.inputs[0]);
    if (padding_of(node)) return x;
    const ops::WindowAxes window_axes = for_image(ops::window_axes_of(node), {});
    TensorType padded = as_stored(node.in(0));
    for (const int axis : {0, 1})
      padded.shape[axis + 1] += window_axes[axis].before + window_axes[axis].after;
    const int margins = integers({0, 0, window_axes[0].before, window_axes[0].after, window_axes[1].before,
                                  window_axes[1].after, 0, 0},
                                 {4, 2});
    if (node.op != &ops::kMaxPool) return file_.add_operator(Code::PAD, {x, margins}, padded, "");
    const int lowest = file_.add_tensor(padded.with_shape({1}), "", {std::byte{0x80}});
    return file_.add_operator(Code::PADV2, {x, margins, lowest}, padded, "");
  }

  // Returns the tensors of the input, the weights in `shape` with their outputs on `out_axis`, and the bias.
  std::vector<int> layer_inputs(const Node& node, int x, Shape shape, int out_axis) {
    const Tensor& weights = *node.inputs[1]->data;
    const int outs = node.type.channels(), depth = weights.type.rows();
    Bytes bytes = weights.bytes;
    for (int i = 0; out_axis == 0 && i < outs * depth; ++i)
      bytes[i % outs * depth + i / outs] = weights.bytes[i];
    TensorType bias{Element::i32, {outs}, weights.type.quantization};
    for (float& scale : bias.quantization.scales) scale *= node.in(0).quantization.scale();
    return {
        x,
        file_.add_tensor(weights.type.with_shape(std::move(shape)), node.name + "_weights", bytes, out_axis),
        file_.add_tensor(bias, node.name + "_bias", node.inputs[2]->data->bytes)};
  }

  int conv(const Node& node) {
    const ops::WindowAxes window_axes = for_image(ops::window_axes_of(node), {});
    const Shape taps = window_of(node), shape{node.type.channels(), taps[0], taps[1], node.in(0).channels()};
    const std::vector<int> inputs = layer_inputs(node, window_input(node), shape, 0);
    return result(
        Code::CONV_2D, inputs, node,
        schema::CreateConvOptions(file_.builder(), padding_of(node).value_or(schema::Padding::VALID),
                                  window_axes[1].stride, window_axes[0].stride, activation_of(node),
                                  window_axes[1].dilation, window_axes[0].dilation));
  }

  int depthwise(const Node& node) {
    const ops::WindowAxes window_axes = for_image(ops::window_axes_of(node), {});
    const Shape taps = window_of(node), shape{1, taps[0], taps[1], node.type.channels()};
    const std::vector<int> inputs = layer_inputs(node, window_input(node), shape, 3);
    return result(
        Code::DEPTHWISE_CONV_2D, inputs, node,
        schema::CreateDepthwiseOptions(file_.builder(), padding_of(node).value_or(schema::Padding::VALID),
                                       window_axes[1].stride, window_axes[0].stride,
                                       node.type.channels() / node.in(0).channels(), activation_of(node),
                                       window_axes[1].dilation, window_axes[0].dilation));
  }

  int dense(const Node& node) {
    const std::vector<int> inputs =
        layer_inputs(node, tensor_of(node.inputs[0]), {node.type.channels(), node.in(0).channels()}, 0);
    return result(
        Code::FULLY_CONNECTED, inputs, node,
        schema::CreateDenseOptions(file_.builder(), activation_of(node), 0, node.type.shape.size() > 1));
  }

  int pool(const Node& node) {
    const ops::WindowAxes window_axes = for_image(ops::window_axes_of(node), {});
    const Shape sizes = window_of(node);
    const int x = window_input(node);
    return result(
        node.op == &ops::kMaxPool ? Code::MAX_POOL_2D : Code::AVERAGE_POOL_2D, {x}, node,
        schema::CreatePoolOptions(file_.builder(), padding_of(node).value_or(schema::Padding::VALID),
                                  window_axes[1].stride, window_axes[0].stride, sizes[1], sizes[0]));
  }

  int add(const Node& node) {
    const std::vector<int> inputs{tensor_of(node.inputs[0]), tensor_of(node.inputs[1])};
    return result(Code::ADD, inputs, node, schema::CreateAddOptions(file_.builder(), activation_of(node)));
  }

  int mean(const Node& node) {
    const std::vector<int> inputs{tensor_of(node.inputs[0]), integers({1, 2})};
    return result(Code::MEAN, inputs, node, schema::CreateReduceOptions(file_.builder()));
  }

  int reshape(const Node& node) {
    return reshaped(tensor_of(node.inputs[0]), as_stored(node.in(0)), as_stored(node.type));
  }

  int slice(const Node& node) {
    const Shape size = as_stored(node.type).shape;
    Shape begin(size.size());
    begin[size.size() - node.type.shape.size()] = node.integer("first");
    return result(Code::SLICE, {tensor_of(node.inputs[0]), integers(begin), integers(size)}, node, {});
  }

  ModelWriter file_;
  std::map<Value, int> tensors_;
};

// Says why the node cannot be written as TFLite, or returns an empty string if it can.
std::string obstacle_in(const Node& node) {
  std::string name(node.op->name);
  if (node.data) return "";
  if (node.op->role != Role::input && !Exporter::writers().contains(node.op)) return name;
  if (node.type.element != Element::i8) return name + " of " + name_of(node.type.element);
  if (node.op != &ops::kMaxPool && node.op != &ops::kAveragePool) return "";
  if (std::ranges::max(ops::window_axes_of(node), {}, &ops::WindowAxis::dilation).dilation > 1)
    return name + " with dilation";
  // Explicit padding would count toward the average.
  return node.op == &ops::kAveragePool && !padding_of(node) ? name + " with uneven padding" : "";
}

}  // namespace
}  // namespace motesmith::importer::tflite

motesmith::Bytes motesmith::export_tflite(const Graph& network) {
  ensure(network.inputs.size() == 1 && network.outputs.size() == 1, "a network has one input and one output");
  std::set<std::string> obstacles;
  for (const Value& node : schedule(network)) obstacles.insert(importer::tflite::obstacle_in(*node));
  obstacles.erase("");
  if (!obstacles.empty()) {
    throw InputError(
        "--format tflite",
        "the network has steps with no TFLite form: " + join({obstacles.begin(), obstacles.end()}),
        "Export it as C, or choose another trial.");
  }
  return importer::tflite::Exporter().file_of(network);
}
