#include "ops/define.h"
#include "ops/rules/symbolic.h"
#include "simd/normalization.h"

// These ops bring readings and features into a range that a network can use.
namespace motesmith::ops {
namespace {

void check_per_channel(const Node& node) {
  for (size_t i = 1; i < node.inputs.size(); ++i) {
    node.require(node.in(i) == floats({node.in(0).channels()}), "needs a float for each channel");
  }
}

}  // namespace

extern const Op kClean{
    .name = "clean",
    .inputs = 1,
    .type = [](const Node& node) { return signal_input(node); },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_clean)(to.in(0), node.type.rows(), node.type.channels(), to.out()));
        },
    .gradient = [](const Value&, const Value& dy) { return Values{dy}; },
    .traits = {.cost = CostClass::integer_on_float},
};

extern const Op kFromCounts{
    .name = "from_counts",
    .inputs = 2,
    .type =
        [](const Node& node) {
          node.require(node.in(0).element == Element::i16 || node.in(0).element == Element::u16,
                       "needs 16-bit counts");
          check_per_channel(node);
          return floats(node.in(0).shape);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const int rows = node.type.rows(), channels = node.type.channels();
          to.call(node.in(0).element == Element::u16
                      ? KERNEL(ms_from_pixels)(to.in(0), rows, channels, to.in(1), to.out())
                      : KERNEL(ms_from_counts)(to.in(0), rows, channels, to.in(1), to.out()));
        },
    .traits = {.reach = Reach::same_row},
};

extern const Op kToCounts{
    .name = "to_counts",
    .inputs = 3,
    .type =
        [](const Node& node) {
          check_per_channel(node);
          return TensorType{Element::i16, float_input(node).shape};
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_to_counts)(to.in(0), node.type.rows(), node.type.channels(), to.in(1), to.in(2),
                                       to.out()));
        },
    .traits = {.reach = Reach::same_row},
};

extern const Op kFromDoubles{
    .name = "from_doubles",
    .inputs = 2,
    .type =
        [](const Node& node) {
          node.require(node.in(0).element == Element::f64, "needs doubles");
          check_per_channel(node);
          return floats(node.in(0).shape);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(
              KERNEL(ms_from_doubles)(to.in(0), node.type.rows(), node.type.channels(), to.in(1), to.out()));
        },
    .traits = {.reach = Reach::same_row},
};

extern const Op kCompress{
    .name = "compress",
    .inputs = 1,
    .type = same_floats,
    .lower = LOWER_IN_PLACE(ms_compress),
    .gradient = [](const Value& y,
                   const Value& dy) { return Values{multiply(dy, exponential(scaled(y, -1)))}; },
    .traits = {.reach = Reach::same_row},
};

extern const Op kStandardize{
    .name = "standardize",
    .inputs = 3,
    .type =
        [](const Node& node) {
          check_per_channel(node);
          return float_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_standardize)(to.in(0), node.type.rows(), node.type.channels(), to.in(1),
                                                  to.in(2), node.real("limit"), to.out()));
        },
    .forward =
        [](const Node& node) {
          const auto run = [rows = node.type.rows(), channels = node.type.channels(),
                            limit = node.real("limit")](const Batch& batch) {
            simd::standardize(batch.in[0], batch.examples * rows, channels, batch.in[1], batch.in[2], limit,
                              batch.out);
          };
          return Forward{.run = run, .shared_inputs = 0b110};
        },
    // The means and gains are data, and get no gradient.
    .gradient =
        [](const Value& y, const Value& dy) {
          const Value is_free =
              compare(absolute(y), constant(Tensor::of<float>({y->real("limit")})), MS_LESS);
          return Values{multiply(multiply(dy, is_free), y->inputs[2])};
        },
    .traits = {.reach = Reach::same_row},
};

Value clean(const Value& x) { return make({&kClean, {x}}); }

Value from_counts(const Value& x, const std::vector<float>& scales) {
  return make({&kFromCounts, {x, constant(Tensor::of(scales), "count_scales")}});
}

Value to_counts(const Value& x, const std::vector<float>& centres, const std::vector<float>& gains) {
  return make(
      {&kToCounts,
       {x, constant(Tensor::of(centres), "count_centres"), constant(Tensor::of(gains), "count_gains")}});
}

Graph with_offsets(const Graph& graph, std::span<const double> offsets) {
  if (offsets.empty()) return graph;
  const Value readings = input("window", {Element::f64, graph.inputs.at(0)->type.shape});
  const Value offset_values =
      constant(Tensor::of(std::vector<float>(offsets.begin(), offsets.end())), "input_offsets");
  return chain({{readings}, {named(make({&kFromDoubles, {readings, offset_values}}), "offsets")}}, graph);
}

Value compress(const Value& x) { return make({&kCompress, {x}}); }

Value standardize(const Value& x, const std::vector<float>& means, const std::vector<float>& gains,
                  float limit) {
  return make(
      {&kStandardize,
       {x, constant(Tensor::of(means), "scaling_means"), constant(Tensor::of(gains), "scaling_gains")},
       {{"limit", limit}}});
}

}  // namespace motesmith::ops
