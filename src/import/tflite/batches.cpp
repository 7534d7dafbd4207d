// This file imports SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND, which converters put around a convolution in
// place of a dilation.
#include <optional>

#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

// This holds the inputs of either operator. A signal counts as an image of one column.
struct Blocks {
  Operand x;
  bool is_signal;
  std::vector<int> sizes;
  std::vector<int> margins;  // These are the padding or the crop at the top, bottom, left and right.

  Operand like_input(const Operand& y) const {
    return is_signal ? y.with_shape({y.shape[0], y.shape[1] * y.shape[2], y.shape[3]}) : y;
  }
};

Blocks read_blocks(const OperatorContext& step) {
  Blocks blocks{step.real(0), step.real(0).rank() == 3, step.integers(1), step.integers(2)};
  if (blocks.is_signal) {
    blocks.x.shape.insert(blocks.x.shape.begin() + 2, 1);
    blocks.sizes.push_back(1);
    blocks.margins.insert(blocks.margins.end(), {0, 0});
  }
  support(blocks.x.rank() == 4 && blocks.sizes.size() == 2 && blocks.margins.size() == 4,
          "it needs a block size for each axis of a signal or an image");
  expect(count_of(blocks.sizes) > 0, "a block is empty");
  for (const int margin : blocks.margins)
    expect(margin >= 0 && margin <= kMostValues, "its padding or crop is negative or huge");
  return blocks;
}

Operand import_space_to_batch(const OperatorContext& step) {
  const Blocks blocks = read_blocks(step);
  const std::vector<int>& margins = blocks.margins;
  const Operand x = padded(blocks.x, {0, margins[0], margins[2], 0}, {0, margins[1], margins[3], 0},
                           static_cast<float>(blocks.x.quantization.zero_point));
  const int down = blocks.sizes[0], across = blocks.sizes[1];
  const int rows = x.shape[1] / down, columns = x.shape[2] / across;
  const Operand split = x.with_shape({x.shape[0], rows, down, columns, across, x.shape[3]});
  return blocks.like_input(transposed(split, {2, 4, 0, 1, 3, 5})
                               .with_shape({down * across * x.shape[0], rows, columns, x.shape[3]}));
}

// Finds the operator that made a tensor's values, skipping any reshapes after it.
const Operator* source_of(const Tensors& tensors, int tensor) {
  const Operator* op = tensors.writer(tensor);
  while (op && (op->code == Code::RESHAPE || op->code == Code::EXPAND_DIMS || op->code == Code::SQUEEZE))
    op = tensors.writer(op->inputs[0]);
  return op;
}

// Returns one dilated layer, if only a plain convolution and reshapes lie between `step` and a
// SPACE_TO_BATCH_ND.
std::optional<Operand> as_dilation(const OperatorContext& step, Blocks crop) {
  Tensors& tensors = step.tensors;
  const Operator* conv = source_of(tensors, step.op.inputs[0]);
  if (!conv || (conv->code != Code::CONV_2D && conv->code != Code::DEPTHWISE_CONV_2D)) return {};
  const Operator* spread = source_of(tensors, conv->inputs[0]);
  if (!spread || spread->code != Code::SPACE_TO_BATCH_ND) return {};
  const OperatorContext layer{tensors, *conv};
  Blocks pad = read_blocks({tensors, *spread});
  if (pad.is_signal != crop.is_signal || pad.sizes != crop.sizes ||
      pad.x.quantization != layer.in(0).quantization)
    return {};

  Shape batched = tensors.read(spread->outputs[0]).shape;
  if (pad.is_signal) batched.insert(batched.begin() + 2, 1);
  // The wrapper of a Conv1D usually lays the signal out as one row.
  if (pad.is_signal && batched != layer.in(0).shape) {
    for (Shape* shape : {&batched, &pad.x.shape, &crop.x.shape}) std::swap((*shape)[1], (*shape)[2]);
    for (Blocks* blocks : {&pad, &crop}) {
      blocks->sizes = {1, blocks->sizes[0]};
      blocks->margins = {0, 0, blocks->margins[0], blocks->margins[1]};
    }
  }
  if (batched != layer.in(0).shape || crop.x.shape != tensors.read(conv->outputs[0]).shape) return {};

  ops::WindowAxes window_axes = window_axes_of(layer);
  for (const int axis : {0, 1}) {
    ops::WindowAxis& window_axis = window_axes[axis];
    if (window_axis.stride != 1 || window_axis.dilation != 1 || window_axis.before + window_axis.after != 0)
      return {};
    window_axis = {1, pad.sizes[axis], pad.margins[2 * axis] - crop.margins[2 * axis],
                   pad.margins[2 * axis + 1] - crop.margins[2 * axis + 1]};
    if (window_axis.before < 0 || window_axis.after < 0) return {};
  }
  if (pad.x.shape[0] != 1) return {};
  return convolved(layer, pad.x, window_axes);
}

Operand import_batch_to_space(const OperatorContext& step) {
  const Blocks blocks = read_blocks(step);
  if (const auto dilated = as_dilation(step, blocks)) return blocks.like_input(*dilated);
  const Shape& from = blocks.x.shape;
  const int down = blocks.sizes[0], across = blocks.sizes[1], batch = from[0] / (down * across);
  const Operand split = blocks.x.with_shape({down, across, batch, from[1], from[2], from[3]});
  Operand y =
      transposed(split, {2, 3, 0, 4, 1, 5}).with_shape({batch, from[1] * down, from[2] * across, from[3]});
  for (const int axis : {1, 2}) {
    const int before = blocks.margins[2 * axis - 2], after = blocks.margins[2 * axis - 1];
    y = sliced(y, axis, before, y.shape[axis] - before - after);
  }
  return blocks.like_input(y);
}

constexpr OperatorImporter kBatchRules[] = {{Code::SPACE_TO_BATCH_ND, import_space_to_batch},
                                            {Code::BATCH_TO_SPACE_ND, import_batch_to_space}};

}  // namespace

OperatorImporters batch_importers() { return kBatchRules; }

}  // namespace motesmith::importer::tflite
