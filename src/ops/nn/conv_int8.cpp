// Chooses a kernel for an int8 convolution or dense layer, and packs its weights as ms_layers.h says.
#include "ops/nn/conv.h"

namespace motesmith::ops {
namespace {

ms_runs_t runs_of(const ms_conv_t& conv) {
  if (conv.columns.dilation == 1) {
    return {conv.rows.taps, round_up_to_4(conv.columns.taps * conv.ins),
            conv.rows.dilation * conv.columns.in * conv.ins};
  }
  return {taps_of(conv), round_up_to_4(conv.ins), conv.rows.taps == 1 ? conv.columns.dilation * conv.ins : 0};
}

struct Panels {
  Panels(const Filters& filters, const ms_runs_t& runs) {
    const int depth = runs.count * runs.length, run_inputs = filters.depth / runs.count;
    std::vector<int16_t> pairs(static_cast<size_t>(round_up_to_4(filters.outs)) * depth / 2);
    std::vector<int> places(filters.depth);
    for (int input = 0; input < filters.depth; ++input)
      places[input] = input / run_inputs * runs.length + input % run_inputs;
    for (int filter = 0; filter < filters.outs; ++filter) {
      const bool is_high = filter % 2 == 1;
      int magnitude = 0;
      for (int input = 0; input < filters.depth; ++input) {
        const int k = places[input];
        int weight = filters.weight(filter, input);
        if (is_high && weight == -128) {
          lowest.insert(lowest.end(), {filter, k});
          ++weight;
        }
        magnitude += std::abs(weight);
        const int at = filter / 4 * 2 * depth + k / 4 * 8 + k % 2 * 4 + (filter & 2) + k / 2 % 2;
        pairs[at] = static_cast<int16_t>(pairs[at] + (is_high ? 256 * weight : weight));
      }
      if (is_high && magnitude >= 65536) is_quick = false;
    }
    is_quick = is_quick && lowest.empty() && filters.requantizes_quickly;
    lowest.push_back(-1);
    weights = Tensor::of(pairs, {round_up_to_4(filters.outs) / 4, depth / 4, 8});
  }

  Tensor weights;
  std::vector<int32_t> lowest;
  bool is_quick = true;
};

void lower_products(const Node& node, Lowering& to) {
  const ms_conv_t conv = with_long_runs(geometry_of(node));
  const ms_runs_t runs = runs_of(conv);
  const Filters filters(node);
  const Panels panels(filters, runs);
  const Place weights = to.table("weights", panels.weights);
  const bool is_one_row = node.in(0).rows() == 1 && taps_of(conv) == 1 && !is_padded(node);
  const int depth = is_one_row ? conv.ins : runs.count * runs.length, most = strip_of(node) & ~1;
  const Place shape = geometry_record(to, conv),
              patch = to.record("runs", "ms_runs_t", runs, {"count", "length", "pitch"});
  if (panels.is_quick && most > 0 && pixels_of(conv) > 1) {
    const int strip = even_strip(pixels_of(conv), most, 2);
    const Place layer = filters.layer_record(to, depth, strip), requants = filters.requant_table(to);
    const Place scratch =
        to.scratch({Element::i16, {depth * (2 * strip + (strip < MS_STAGED_STRIP ? 1 : 4)) / 2}});
    return to.call_overlapping(
        KERNEL(ms_conv_s8)(shape, patch, layer, to.in(0), weights, requants, scratch, to.out()),
        lead_of(conv, strip), 1);
  }

  const Place layer = filters.layer_record(to, depth, panels.is_quick && depth % 4 == 0 ? conv.outs / 4 : 0);
  const Place biases = filters.bias_table(to), scales = filters.scale_table(to),
              lowest = to.table("lowest", Tensor::of(panels.lowest));
  if (is_one_row)
    return to.call(KERNEL(ms_dense_s8)(layer, to.in(0), weights, biases, scales, lowest, to.out()));
  const Place scratch = to.scratch({Element::i8, {depth}});
  to.call_overlapping(KERNEL(ms_conv_by_pixel_s8)(shape, patch, layer, to.in(0), weights, biases, scales,
                                                  lowest, scratch, to.out()),
                      lead_of(conv, 1), 1);
}

}  // namespace

void lower_conv_int8(const Node& node, Lowering& to) {
  lower_products(node, to);
  lower_relu_int8(node, to);
}

}  // namespace motesmith::ops
