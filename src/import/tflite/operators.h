#pragma once

#include "import/tflite/operator_context.h"
#include "ops/ops.h"

namespace motesmith::importer::tflite {

// How one kind of operator is imported.
struct OperatorImporter {
  Code code;
  Operand (*import)(const OperatorContext& step);  // called once for each output
  bool only_constants = false;                     // it serves shape arithmetic, and has no kernel
};
using OperatorImporters = std::span<const OperatorImporter>;

// A file for each family.
OperatorImporters activation_importers();
OperatorImporters arithmetic_importers();
OperatorImporters batch_importers();
OperatorImporters join_importers();
OperatorImporters layer_importers();
OperatorImporters reduction_importers();
OperatorImporters shape_importers();
OperatorImporters slice_importers();

// A CONV_2D or a DEPTHWISE_CONV_2D's own sweeps, and the same layer on another image with other sweeps.
ops::WindowAxes window_axes_of(const OperatorContext& layer);
Operand convolved(const OperatorContext& layer, const Operand& x, const ops::WindowAxes& window_axes);

Operand sliced(const Operand& x, int axis, int first, int count);

}  // namespace motesmith::importer::tflite
