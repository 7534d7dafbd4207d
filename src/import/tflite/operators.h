#pragma once

#include "import/tflite/operator_context.h"
#include "ops/ops.h"

namespace motesmith::importer::tflite {

// This says how one kind of operator is imported.
struct OperatorImporter {
  Code code;
  Operand (*import)(const OperatorContext& step);  // This is called once for each output.
  // If set, the operator only serves shape arithmetic, and has no kernel.
  bool only_constants = false;
};
using OperatorImporters = std::span<const OperatorImporter>;

// Each family of operators has a file of its own.
OperatorImporters activation_importers();
OperatorImporters arithmetic_importers();
OperatorImporters batch_importers();
OperatorImporters join_importers();
OperatorImporters layer_importers();
OperatorImporters reduction_importers();
OperatorImporters shape_importers();
OperatorImporters slice_importers();

// The first function reads the strides and padding of a CONV_2D or a DEPTHWISE_CONV_2D. The second applies
// that layer to another image, with other strides and padding.
ops::WindowAxes window_axes_of(const OperatorContext& layer);
Operand convolved(const OperatorContext& layer, const Operand& x, const ops::WindowAxes& window_axes);

Operand sliced(const Operand& x, int axis, int first, int count);

}  // namespace motesmith::importer::tflite
