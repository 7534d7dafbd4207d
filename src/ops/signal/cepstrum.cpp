#include "ops/define.h"
#include "ops/signal/fourier.h"
#include "ops/signal/signal_ops.h"

extern "C" {
#include "runtime/signal/fixed/ms_fixed_front_ends.h"
#include "runtime/signal/ms_front_ends.h"
}

// Both ops store a whole turn of 4 * bands cosines, so that a stored program does not depend on the host's
// sine. Their kernels' tables are half of the matrix that a dense layer would need.
namespace motesmith::ops {
namespace {

// This bounds a kernel's table.
constexpr int kMostCepstrumBands = 1 << 10;

int cepstrum_bands(const Node& node) { return node.in(1).count() / 4; }

template <Element element>
TensorType cepstrum_type(const Node& node) {
  const int bands = cepstrum_bands(node), coefficients = node.integer("coefficients");
  const TensorType& x = node.in(0);
  node.require(x.element == element && x.shape.size() == 2, "needs log bands of [frames, values]");
  node.require(bands > 0 && bands <= kMostCepstrumBands && node.inputs[1]->data &&
                   node.in(1) == floats({4 * bands}) && x.channels() % bands == 0,
               "a row must hold whole sets of bands");
  node.require(coefficients > 0 && coefficients <= bands, "has from one coefficient to one for each band");
  return floats({x.rows(), x.channels() / bands * coefficients});
}

std::vector<float> cepstrum_table(const Node& node) {
  const int bands = cepstrum_bands(node);
  const std::span<const float> turn = node.inputs[1]->data->values<float>();
  std::vector<float> table;
  for (int k = 0; k < node.integer("coefficients"); k += 2) {
    for (int b = 0; 2 * b < bands; ++b) {
      for (const int each : {k, k + 1}) table.push_back(turn[each * (2 * b + 1) % (4 * bands)]);
    }
  }
  return table;
}

void lower_cepstrum(const Node& node, Lowering& to) {
  const int bands = cepstrum_bands(node);
  const Place table = to.table("cosines", Tensor::of(cepstrum_table(node)));
  to.call(KERNEL(ms_cepstrum)(to.in(0), node.in(0).count() / bands, bands, table,
                              node.integer("coefficients"), to.out()));
}

Forward cepstrum_forward(const Node& node) {
  const auto run = [count = node.in(0).count(), bands = cepstrum_bands(node), table = cepstrum_table(node),
                    coefficients = node.integer("coefficients")](const Batch& batch) {
    ms_cepstrum(batch.in[0], batch.examples * count / bands, bands, table.data(), coefficients, batch.out);
  };
  return {.run = run, .shared_inputs = 0b10};
}

void lower_cepstrum_fixed(const Node& node, Lowering& to) {
  // A coefficient is at most sqrt(bands) times the largest band, and must fit in 32 bits.
  const int bands = cepstrum_bands(node),
            bits = std::min(14, 15 - static_cast<int>(std::bit_width(1U * bands) - 1) / 2);
  std::vector<int16_t> fractions;
  for (const float cosine : cepstrum_table(node)) {
    const bool is_first_coefficient = std::ssize(fractions) < bands && fractions.size() % 2 == 0;
    const double value = is_first_coefficient ? cosine / std::numbers::sqrt2 : cosine;
    fractions.push_back(static_cast<int16_t>(std::lround(std::ldexp(value, bits))));
  }
  const Place table = to.table("cosines", Tensor::of(fractions)),
              scratch = to.scratch({Element::i32, {bands + 1}});
  to.call(KERNEL(ms_cepstrum_fixed)(to.in(0), node.in(0).count() / bands, bands, table, bits,
                                    node.integer("coefficients"), scratch, to.out()));
}

Value make_cepstrum(const Op& op, const Value& log_bands, int bands, int coefficients) {
  if (bands < 1 || bands > kMostCepstrumBands) throw GraphError("cepstrum: needs from 1 to 1024 bands");
  std::vector<float> turn;
  for (const double cosine : cosines(4 * bands))
    turn.push_back(static_cast<float>(cosine * std::sqrt(2.0 / bands)));
  for (int k = 2 * bands - 1; k > 0; --k) turn.push_back(turn[k]);
  return make(
      {&op, {log_bands, constant(Tensor::of(turn), "cepstrum_cosines")}, {{"coefficients", coefficients}}});
}

}  // namespace

extern const Op kCepstrum{
    .name = "cepstrum",
    .inputs = 2,
    .type = cepstrum_type<Element::f32>,
    .lower = lower_cepstrum,
    .forward = cepstrum_forward,
    .work = [](const Node& node) { return int64_t{node.type.count()} * cepstrum_bands(node) * 2 / 3; },
    .traits = {.reach = Reach::same_row},
};

extern const Op kCepstrumFixed{
    .name = "cepstrum_fixed",
    .inputs = 2,
    .type = cepstrum_type<Element::i16>,
    .lower = lower_cepstrum_fixed,
    .work = [](const Node& node) { return int64_t{node.type.count()} * cepstrum_bands(node) / 6; },
    .traits = {.reach = Reach::same_row, .cost = CostClass::integer_on_float},
};

Value cepstrum(const Value& log_bands, int bands, int coefficients) {
  return make_cepstrum(log_bands->type.element == Element::i16 ? kCepstrumFixed : kCepstrum, log_bands, bands,
                       coefficients);
}

}  // namespace motesmith::ops
