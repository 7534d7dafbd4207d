#include "ops/features/companding.h"

#include <cmath>

#include "ops/features/statistic.h"
#include "ops/rules/symbolic.h"

namespace motesmith::ops {
namespace {

static_assert(sizeof(Companding) == MS_COMPAND_VALUES * sizeof(float));

TensorType compand_type(const Node& node) {
  const int count = channel_groups(node, "channels", 1, node.in(0).channels());
  node.require(node.inputs[1]->data && node.in(1) == floats({count, MS_COMPAND_VALUES}),
               "needs a constant row for each chosen channel");
  return float_input(node);
}

void lower_compand(const Node& node, Lowering& to) {
  const int rows = node.type.rows(), channels = node.type.channels(), count = node.in(1).rows();
  const Place chosen = integer_table(to, node, "channels");
  to.call_in_place(node.integer("fixed") != 0
                       ? KERNEL(ms_compand_fixed)(to.in(0), rows, channels, chosen, to.in(1), count, to.out())
                       : KERNEL(ms_compand)(to.in(0), rows, channels, chosen, to.in(1), count, to.out()));
}

Forward compand_forward(const Node& node) {
  const auto run = [rows = node.type.rows(), channels = node.type.channels(), chosen = node.list("channels"),
                    kernel = node.integer("fixed") != 0 ? ms_compand_fixed : ms_compand](const Batch& batch) {
    kernel(batch.in[0], batch.examples * rows, channels, chosen.data(), batch.in[1],
           static_cast<int>(chosen.size()), batch.out);
  };
  return {.run = run, .shared_inputs = 0b10};
}

// The gradient is gain * (1 / (1 + t) + slope beyond the knee), or 1 in a channel that is copied.
Values compand_gradient(const Value& y, const Value& dy) {
  const std::vector<Companding> channels = compandings_of(*y);
  const auto each = [&](float Companding::*field) {
    std::vector<float> values(channels.size());
    std::ranges::transform(channels, values.begin(), field);
    return constant(Tensor::of(values));
  };
  const Value gains = each(&Companding::gain), one = constant(Tensor::of<float>({1}));
  const Value t = multiply(absolute(subtract(y->inputs[0], each(&Companding::centre))), gains);
  const Value ramp = multiply(compare(t, each(&Companding::knee), MS_GREATER), each(&Companding::slope));
  const Value inner = add(divide(dy, add(t, one)), multiply(dy, ramp));
  return {multiply(inner, add(gains, compare(gains, zeros({1}), MS_EQUAL)))};
}

}  // namespace

extern const Op kCompand{
    .name = "compand",
    .inputs = 2,
    .type = compand_type,
    .lower = lower_compand,
    .forward = compand_forward,
    .gradient = compand_gradient,
    .work = [](const Node& node) { return int64_t{node.type.rows()} * node.in(1).rows() * 8; },
    .traits = {.reach = Reach::same_row},
};

double Companding::operator()(double x) const {
  if (gain == 0) return x;
  const double t = std::abs(x - centre) * gain;
  return std::copysign(std::log1p(t) + slope * std::max(t - knee, 0.0), x - centre);
}

double Companding::inverse(double y) const {
  if (gain == 0) return y;
  double t = std::expm1(std::abs(y));
  // The curve is concave beyond the knee, so Newton's steps from there never overshoot.
  const bool is_past_knee = slope > 0 && t > knee;
  if (is_past_knee) t = knee;
  for (int step = 0; is_past_knee && step < 50; ++step)
    t += (std::abs(y) - std::log1p(t) - slope * (t - knee)) / (1 / (1 + t) + slope);
  return centre + std::copysign(t, y) / gain;
}

Value compand(const Value& x, const std::vector<Companding>& channels) {
  std::vector<int> chosen;
  std::vector<Companding> rows;
  for (int c = 0; c < std::ssize(channels); ++c) {
    if (channels[c].gain == 0) continue;
    chosen.push_back(c);
    rows.push_back(channels[c]);
  }
  if (chosen.empty()) return x;
  const Tensor table{floats({static_cast<int>(rows.size()), MS_COMPAND_VALUES}), to_bytes(rows)};
  return named(
      make({&kCompand, {x, constant(table, "companding_table")}, {{"channels", chosen}, {"fixed", 0}}}),
      "companding");
}

std::vector<Companding> compandings_of(const Node& companded) {
  std::vector<Companding> channels(companded.type.channels());
  const std::vector<Companding> rows = from_bytes<Companding>(companded.inputs[1]->data->bytes);
  for (size_t i = 0; i < rows.size(); ++i) channels[companded.list("channels")[i]] = rows[i];
  return channels;
}

}  // namespace motesmith::ops
