#include "ops/features/statistic_gradients.h"

#include "ops/differentiate.h"
#include "ops/rules/symbolic.h"

namespace motesmith::ops {
namespace {

Values gradient_by(const Value& definition, const Value& y, const Value& dy) {
  return differentiate({reshape(definition, y->type.shape)}, {dy}, {y->inputs[0]});
}

Value squared(const Value& x) { return multiply(x, x); }
Value centred(const Value& x) { return subtract(x, mean(x)); }
Value highest(const Value& x) { return max_pool(x, {x->type.rows()}, {{x->type.rows()}}); }

Value in_deviations(const Value& x) {
  const Value offsets = centred(x);
  const Value spread = mean(squared(offsets));
  // This gives 1 / sqrt(variance), or 0 for a constant channel. Dividing every sample would be far slower.
  return multiply(offsets, divide(square_root(spread), spread));
}

// `numbers` lists channels in groups of `size`. For each group, this sums the channels of its members `first`
// to `last`.
Value channel_sums(const Value& x, const std::vector<int>& numbers, int size, int first, int last) {
  const int groups = static_cast<int>(numbers.size()) / size;
  std::vector<float> picks(static_cast<size_t>(x->type.channels()) * groups);
  for (int group = 0; group < groups; ++group) {
    for (int member = first; member <= last; ++member)
      ++picks[numbers[group * size + member] * groups + group];
  }
  return dense(x, constant(Tensor::of(picks, {x->type.channels(), groups})), zeros({groups}));
}

}  // namespace

Values minimum_gradient(const Value& y, const Value& dy) {
  return gradient_by(scaled(highest(scaled(y->inputs[0], -1)), -1), y, dy);
}

Values maximum_gradient(const Value& y, const Value& dy) { return gradient_by(highest(y->inputs[0]), y, dy); }

Values variance_gradient(const Value& y, const Value& dy) {
  return {multiply(centred(y->inputs[0]), scaled(dy, 2 / static_cast<float>(y->in(0).rows())))};
}

Values mean_deviation_gradient(const Value& y, const Value& dy) {
  return gradient_by(mean(absolute(centred(y->inputs[0]))), y, dy);
}

Values mean_change_gradient(const Value& y, const Value& dy) {
  const Value& x = y->inputs[0];
  const int steps = x->type.rows() - 1;
  if (steps == 0) return {};
  return gradient_by(mean(absolute(subtract(slice_rows(x, 1, steps), slice_rows(x, 0, steps)))), y, dy);
}

Values energy_gradient(const Value& y, const Value& dy) { return {multiply(y->inputs[0], scaled(dy, 2))}; }

Values standard_moment_gradient(const Value& y, const Value& dy) {
  const Value z = in_deviations(y->inputs[0]), square = squared(z);
  return gradient_by(mean(multiply(square, y->integer("order") == 3 ? z : square)), y, dy);
}

Values autocorrelation_gradient(const Value& y, const Value& dy) {
  const Value z = in_deviations(y->inputs[0]);
  const int lag = y->integer("lag"), length = z->type.rows();
  const Value products = multiply(slice_rows(z, 0, length - lag), slice_rows(z, lag, length - lag));
  return gradient_by(scaled(sum_rows(products), 1 / static_cast<float>(length)), y, dy);
}

Values correlation_gradient(const Value& y, const Value& dy) {
  const Value z = in_deviations(y->inputs[0]);
  const std::vector<int>& pairs = y->list("pairs");
  return gradient_by(mean(multiply(channel_sums(z, pairs, 2, 0, 0), channel_sums(z, pairs, 2, 1, 1))), y, dy);
}

Values magnitude_gradient(const Value& y, const Value& dy) {
  return gradient_by(square_root(channel_sums(squared(y->inputs[0]), y->list("axes"), 3, 0, 2)), y, dy);
}

}  // namespace motesmith::ops
