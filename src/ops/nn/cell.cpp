// This file has the recurrent cell in floats, and its gradient.
//
// A trace is the states from the first, zero one to the last, then each step's gates, then its updates.
// Deltas are the gradient of each step's sum, then ms_cell_step_back's five rows of totals.
#include "ops/nn/cell.h"

#include "ops/nn/training_layout.h"
#include "simd/cells.h"

namespace motesmith::ops {
namespace {

// With fewer examples than this, one step's matrix product is too small to be fast.
constexpr int kExamplesAtOnce = 8;
constexpr int kTotalRows = 5;

struct CellSizes {
  int steps, channels, units;
  bool gated;

  static CellSizes of_cell(const Node& node) {
    return {node.in(kSignal).rows(), node.in(kSignal).channels(), node.in(kCoefficients).channels(),
            node.integer("gated") != 0};
  }
  static CellSizes of_deltas(const Node& node) {
    return {node.in(0).rows() / 3, 0, node.in(0).channels(), node.integer("gated") != 0};
  }
  TensorType trace() const { return floats({3 * steps + 1, units}); }
  int gates_at() const { return (steps + 1) * units; }
  int updates_at() const { return (2 * steps + 1) * units; }
};

TensorType trace_type(const Node& node) {
  node.require(node.inputs.size() == kTrace || node.inputs.size() == kTrace + 1, "wrong number of inputs");
  const CellSizes cell = CellSizes::of_cell(node);
  const TensorType wanted[] = {signal_input(node), floats({cell.channels, cell.units}),
                               floats({cell.units, cell.units}), floats({4, cell.units}), cell.trace()};
  for (size_t i = 0; i < node.inputs.size(); ++i)
    node.require(node.in(i) == wanted[i], "its inputs do not match in shape");
  return cell.trace();
}

// Emits out = start + x * weights.
void lower_product(Lowering& to, int ins, int outs, const std::vector<Place>& x_weights_start,
                   const Place& out) {
  const ms_axis_t one{1, 1, 1, 1, 1, 0};
  to.call(KERNEL(ms_conv_f32)(geometry_record(to, {one, one, ins, outs}), x_weights_start[0],
                              x_weights_start[1], x_weights_start[2], 0, out));
}

// Without a trace, every step writes over the last.
template <bool traces>
void lower_steps(const Node& node, Lowering& to) {
  const CellSizes cell = CellSizes::of_cell(node);
  const int row = 4 * cell.units, walk = traces ? row : 0;
  const Place states = to.out(), drive = to.scratch(floats({cell.units}));
  const Place gates = traces ? states + 4 * cell.gates_at() : drive;
  const Place updates = traces ? states + 4 * cell.updates_at() : to.scratch(floats({cell.units}));
  const Place no_bias = to.table("no_bias", *zeros({cell.units})->data);
  to.call(KERNEL(ms_fill)(states, 0, row));
  to.loop(cell.steps, [&](int loop) {
    const Place state = walking(states, loop, walk), sums = walking(updates, loop, walk);
    lower_product(to, cell.channels, cell.units,
                  {walking(to.in(kSignal), loop, 4 * cell.channels), to.in(kInputWeights), no_bias}, drive);
    lower_product(to, cell.units, cell.units, {state, to.in(kStateWeights), drive}, sums);
    to.call(KERNEL(ms_cell_step)(sums, state, to.in(kCoefficients), cell.units, cell.gated, state + walk,
                                 walking(gates, loop, walk), sums));
  });
}

// Multiplies one row of each example by a square matrix, and adds the product to another row of that example.
Gemm across_examples(int examples, int units, int distance) {
  Gemm::Description product = plain_product(examples, units, units);
  product.rows = repeated({{}}, examples, {distance, distance});
  product.a.channels = distance;
  product.accumulates = true;
  return Gemm(product);
}

void run_trace(const CellSizes& cell, const Batch& batch, float* traces) {
  const int count = cell.trace().count(), units = cell.units;
  Gemm::Description drive = plain_product(cell.steps, cell.channels, units);
  drive.example_floats = count;
  Gemm(drive).run(batch.in[kSignal], batch.in[kInputWeights], nullptr, traces + cell.updates_at(),
                  batch.examples);
  for (int i = 0; i < batch.examples; ++i) std::fill_n(traces + i * count, units, 0.0F);
  const Gemm recurring = across_examples(batch.examples, units, count);
  const simd::CellStep step{batch.examples, units, count, cell.gated, batch.in[kCoefficients]};
  for (float* state = traces; state < traces + cell.steps * units; state += units) {
    recurring.run(state, batch.in[kStateWeights], nullptr, state + cell.updates_at());
    simd::cell_forward(step, state, state + cell.gates_at(), state + cell.updates_at());
  }
}

Forward trace_forward(const Node& node) {
  const auto run = [cell = CellSizes::of_cell(node)](const Batch& batch) {
    run_trace(cell, batch, batch.out);
  };
  return {.run = run, .shared_inputs = 0b1110};
}

Forward cell_forward(const Node& node) {
  const CellSizes cell = CellSizes::of_cell(node);
  const auto run = [cell, has_trace = node.inputs.size() > kTrace,
                    own = std::vector<float>()](const Batch& batch) mutable {
    const size_t count = cell.trace().count();
    if (!has_trace) {
      own.resize(batch.examples * count + kVectorSlack);
      run_trace(cell, batch, own.data());
    }
    const float* last = (has_trace ? batch.in[kTrace] : own.data()) + cell.steps * cell.units;
    for (int i = 0; i < batch.examples; ++i)
      std::copy_n(last + i * count, cell.units, batch.out + i * cell.units);
  };
  return {.run = run, .shared_inputs = 0b1110, .least_examples = kExamplesAtOnce};
}

// Its inputs are the trace, the last state's gradient, U transposed, and the coefficients.
TensorType deltas_type(const Node& node) {
  const CellSizes cell = CellSizes::of_deltas(node);
  node.require(node.in(0) == cell.trace() && node.in(1) == floats({cell.units}) &&
                   node.in(2) == floats({cell.units, cell.units}) && node.in(3) == floats({4, cell.units}),
               "its inputs do not match in shape");
  return floats({cell.steps + kTotalRows, cell.units});
}

void lower_deltas(const Node& node, Lowering& to) {
  const CellSizes cell = CellSizes::of_deltas(node);
  const int row = 4 * cell.units, last = (cell.steps - 1) * row;
  const Place totals = to.out() + cell.steps * row, later = totals + 4 * row;
  to.call(KERNEL(ms_fill)(totals, 0, 4 * row));
  to.call(KERNEL(ms_copy)(later, to.in(1), row));
  to.loop(cell.steps, [&](int loop) {
    const Place state = walking(to.in(0) + last, loop, -row), deltas = walking(to.out() + last, loop, -row);
    to.call(KERNEL(ms_cell_step_back)(state, state + 4 * cell.gates_at(), state + 4 * cell.updates_at(),
                                      to.in(3), cell.units, cell.gated, deltas, totals));
    lower_product(to, cell.units, cell.units, {deltas, to.in(2), later}, later);
  });
}

Forward deltas_forward(const Node& node) {
  const auto run = [cell = CellSizes::of_deltas(node), count = node.type.count()](const Batch& batch) {
    const int units = cell.units;
    float *totals = batch.out + cell.steps * units, *later = totals + 4 * units;
    for (int i = 0; i < batch.examples; ++i) {
      std::fill_n(totals + i * count, 4 * units, 0.0F);
      std::copy_n(batch.in[1] + i * units, units, later + i * count);
    }
    const Gemm recurring = across_examples(batch.examples, units, count);
    const simd::CellStep step{batch.examples, units, cell.trace().count(), cell.gated, batch.in[3]};
    for (int at = (cell.steps - 1) * units; at >= 0; at -= units) {
      const float* state = batch.in[0] + at;
      simd::cell_backward(step, state, state + cell.gates_at(), state + cell.updates_at(), count,
                          batch.out + at, totals);
      recurring.run(batch.out + at, batch.in[2], nullptr, later);
    }
  };
  return {.run = run, .shared_inputs = 0b1100};
}

}  // namespace

extern const Op kCellTrace{
    .name = "cell_trace",
    .inputs = kTrace,
    .type = trace_type,
    .lower = lower_steps<true>,
    .forward = trace_forward,
    .gradient = accounted_elsewhere,
};

extern const Op kCellDeltas{.name = "cell_deltas",
                            .inputs = 4,
                            .type = deltas_type,
                            .lower = lower_deltas,
                            .forward = deltas_forward};

extern const Op kFastCell{
    .name = "fast_cell",
    .inputs = kAnyInputs,
    .type = [](const Node& node) { return trace_type(node).row(); },
    .lower = lower_steps<false>,
    .forward = cell_forward,
    .gradient =
        [](const Value& y, const Value& dy) {
          const Values& in = y->inputs;
          const CellSizes cell = CellSizes::of_cell(*y);
          const Value trace = in.size() > kTrace ? in[kTrace] : make({&kCellTrace, in, y->attributes});
          const Value deltas = make(
              {&kCellDeltas, {trace, dy, transpose(in[kStateWeights]), in[kCoefficients]}, y->attributes});
          const Value of_sums = slice_rows(deltas, 0, cell.steps), no_bias = zeros({cell.units});
          const Values driven = layer_gradient(dense(in[kSignal], in[kInputWeights], no_bias), of_sums);
          const Values recurring =
              layer_gradient(dense(slice_rows(trace, 0, cell.steps), in[kStateWeights], no_bias), of_sums);
          return Values{driven[0], driven[1], recurring[1], slice_rows(deltas, cell.steps, 4)};
        },
    .to_int8 = cell_to_int8,
    .work =
        [](const Node& node) {
          return int64_t{node.in(kSignal).rows()} *
                 (node.in(kInputWeights).count() + node.in(kStateWeights).count());
        },
};

Value fast_cell(const Value& x, const Value& input_weights, const Value& state_weights,
                const Value& coefficients, bool gated) {
  Node node{
      &kCellTrace, {x, input_weights, state_weights, coefficients}, {{"gated", static_cast<int>(gated)}}};
  node.inputs.push_back(make(node));
  node.op = &kFastCell;
  return make(std::move(node));
}

Value without_trace(const Value& cell) {
  return with_inputs(cell, {cell->inputs.begin(), cell->inputs.begin() + kTrace});
}

}  // namespace motesmith::ops
