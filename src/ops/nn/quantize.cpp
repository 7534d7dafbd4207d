#include "ops/define.h"
#include "simd/vectors.h"

namespace motesmith::ops {

constexpr OpTraits kConversion{
    .element_wise = true, .converts = true, .keeps_channels = true, .reach = Reach::same_row};

extern const Op kQuantize{
    .name = "quantize",
    .inputs = 1,
    .type =
        [](const Node& node) {
          node.require(node.type.quantization.scales.size() == 1, "needs one scale");
          return TensorType{Element::i8, float_input(node).shape, node.type.quantization};
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Quantization& quantization = node.type.quantization;
          to.call_in_place(KERNEL(ms_quantize)(to.in(0), node.type.count(), quantization.scale(),
                                               quantization.zero_point, to.out()));
        },
    .traits = kConversion,
};

extern const Op kDequantize{
    .name = "dequantize",
    .inputs = 1,
    .type =
        [](const Node& node) {
          node.require(is_int8(node) && node.in(0).quantization.scales.size() == 1,
                       "needs int8 with one scale");
          return floats(node.in(0).shape);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Quantization& quantization = node.in(0).quantization;
          to.call(KERNEL(ms_dequantize)(to.in(0), node.type.count(), quantization.scale(),
                                        quantization.zero_point, to.out()));
        },
    .traits = kConversion,
};

extern const Op kRelabel{
    .name = "relabel",
    .inputs = 1,
    .type =
        [](const Node& node) {
          return TensorType{node.in(0).element, node.in(0).shape, node.type.quantization};
        },
    .lower = [](const Node&, Lowering& to) { to.alias(to.in(0)); },
    .traits = {.element_wise = true,
               .converts = true,
               .keeps_channels = true,
               .keeps_bounds = true,
               .is_view = true,
               .reach = Reach::same_row},
};

// Its gradient passes straight through, as if nothing were rounded.
extern const Op kRounded{
    .name = "rounded",
    .inputs = 1,
    .type = same_floats,
    .lower =
        [](const Node& node, Lowering& to) {
          lower_as(node, to, [&](const Values& in) {
            return dequantize(quantize(in[0], {{node.real("scale")}, node.integer("zero_point")}));
          });
        },
    .forward =
        [](const Node& node) {
          return Forward{[count = node.type.count(), step = node.real("scale"),
                          zero = static_cast<float>(node.integer("zero_point"))](const Batch& batch) {
            simd::round(batch.in[0], batch.examples * count, step, (-128 - zero) * step, (127 - zero) * step,
                        batch.out);
          }};
        },
    .gradient = [](const Value&, const Value& dy) { return Values{dy}; },
};

Value rounded(const Value& x, const Quantization& quantization) {
  return make({&kRounded, {x}, {{"scale", quantization.scale()}, {"zero_point", quantization.zero_point}}});
}

Value relabel(const Value& x, Quantization quantization) {
  return quantization == x->type.quantization
             ? x
             : make({&kRelabel, {x}, {}, {.quantization = std::move(quantization)}});
}

Value quantize(const Value& x, Quantization quantization) {
  return make({.op = &kQuantize, .inputs = {x}, .type = {.quantization = std::move(quantization)}});
}

Value dequantize(const Value& x) { return make({&kDequantize, {x}}); }

}  // namespace motesmith::ops
