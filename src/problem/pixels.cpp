#include "problem/pixels.h"

#include "compile/interpreter.h"
#include "compile/passes/layer_values.h"
#include "ops/ops.h"

namespace motesmith {

Value pixel_values(const Value& image) {
  std::vector<int8_t> quantized(256);
  for (int byte = 0; byte < 256; ++byte) quantized[byte] = static_cast<int8_t>(byte - 128);
  return ops::dequantize(named(ops::lookup(image, Tensor::of(quantized, {}, {{kPixelScale}})), "pixels"));
}

Graph without_pixel_floats(const Graph& graph) {
  return rewrite(graph, [](const Value& old, std::vector<Value> inputs) {
    Value node = with_inputs(old, std::move(inputs));
    if (!is_op(node, ops::kQuantize)) return node;
    Value source = node->inputs[0];
    while (source->op->traits.is_view) source = source->inputs[0];
    if (!is_op(source, ops::kDequantize) || !is_op(source->inputs[0], ops::kLookup)) return node;
    const Value& pixels = source->inputs[0];
    const Value table = ops::quantize(ops::dequantize(pixels->inputs[1]), node->type.quantization);
    const Value quantized = with_inputs(pixels, {pixels->inputs[0], ops::constant(evaluated(table))});
    return ops::reshape(quantized, node->type.shape);
  });
}

}  // namespace motesmith
