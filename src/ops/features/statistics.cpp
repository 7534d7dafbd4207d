#include <bit>

#include "ops/features/statistic.h"
#include "ops/features/statistic_gradients.h"
#include "ops/features/summary.h"

namespace motesmith::ops {
namespace {

void lower_quartiles(const Node& node, Lowering& to) {
  lower_order_statistics(node, to, MS_WANT_LOWER_QUARTILE | MS_WANT_MEDIAN | MS_WANT_UPPER_QUARTILE,
                         to.out());
}

}  // namespace

extern const Op kMinimum = STATISTIC(minimum, i16, minimum_gradient);
extern const Op kMaximum = STATISTIC(maximum, i16, maximum_gradient);
extern const Op kVariance = STATISTIC(variance, i16, variance_gradient);
extern const Op kMeanDeviation = STATISTIC(mean_deviation, i16, mean_deviation_gradient);
extern const Op kMeanChange = STATISTIC(mean_change, i16, mean_change_gradient);
extern const Op kEnergy = STATISTIC(energy, i16, energy_gradient);
extern const Op kEntropy = STATISTIC(entropy, i16, nullptr);
extern const Op kZeroCrossings = STATISTIC(zero_crossings, i16, nullptr);

extern const Op kStandardMoment{
    .name = "standard_moment",
    .inputs = 1,
    .type =
        [](const Node& node) {
          node.require(node.integer("order") == 3 || node.integer("order") == 4, "the order must be 3 or 4");
          return value_per_channel<Element::i16>(node);
        },
    .lower = [](const Node& node,
                Lowering& to) { CALL_EITHER(ms_standard_moment, node.integer("order"), to.out()); },
    .gradient = standard_moment_gradient,
};

extern const Op kAutocorrelation{
    .name = "autocorrelation",
    .inputs = 1,
    .type =
        [](const Node& node) {
          node.require(node.integer("lag") > 0 && node.integer("lag") < extent_input(node).length,
                       "the lag is out of range");
          return value_per_channel<Element::i16>(node);
        },
    .lower = [](const Node& node,
                Lowering& to) { CALL_EITHER(ms_autocorrelation, node.integer("lag"), to.out()); },
    .gradient = autocorrelation_gradient,
};

extern const Op kCorrelation{
    .name = "correlation",
    .inputs = 1,
    .type =
        [](const Node& node) {
          return floats({channel_groups(node, "pairs", 2, extent_input(node).channels)});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place pairs = integer_table(to, node, "pairs");
          const auto [length, channels] = extent_of(node.in(0));
          const int count = node.type.count();
          to.call(is_fixed(node)
                      ? KERNEL(ms_correlation_fixed)(to.in(0), length, pairs, count, to.out())
                      : KERNEL(ms_correlation)(to.in(0), length, channels, pairs, count, to.out()));
        },
    .gradient = correlation_gradient,
};

extern const Op kMagnitude{
    .name = "magnitude",
    .inputs = 1,
    .type =
        [](const Node& node) {
          return floats({node.in(0).rows(), channel_groups(node, "axes", 3, signal_input(node).channels())});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place axes = integer_table(to, node, "axes");
          to.call(KERNEL(ms_magnitude)(to.in(0), node.in(0).rows(), node.in(0).channels(), axes,
                                       node.type.channels(), to.out()));
        },
    .gradient = magnitude_gradient,
    .traits = {.reach = Reach::same_row},
};

extern const Op kQuartiles{
    .name = "quartiles",
    .inputs = 1,
    .type =
        [](const Node& node) {
          return floats({3, extent_input(node).channels});
        },
    .lower = lower_quartiles,
    .work =
        [](const Node& node) {
          return int64_t{node.in(0).count()} * std::bit_width(1U * extent_of(node.in(0)).length) /
                 (is_fixed(node) ? 4 : 2);
        },
};

Value minimum(const Value& x) { return make({&kMinimum, {x}}); }
Value maximum(const Value& x) { return make({&kMaximum, {x}}); }
Value variance(const Value& x) { return make({&kVariance, {x}}); }
Value mean_deviation(const Value& x) { return make({&kMeanDeviation, {x}}); }
Value mean_change(const Value& x) { return make({&kMeanChange, {x}}); }
Value energy(const Value& x) { return make({&kEnergy, {x}}); }
Value entropy(const Value& x) { return make({&kEntropy, {x}}); }
Value zero_crossings(const Value& x) { return make({&kZeroCrossings, {x}}); }
Value standard_moment(const Value& x, int order) { return make({&kStandardMoment, {x}, {{"order", order}}}); }
Value autocorrelation(const Value& x, int lag) { return make({&kAutocorrelation, {x}, {{"lag", lag}}}); }
Value quartiles(const Value& x) { return make({&kQuartiles, {x}}); }

Value correlation(const Value& x, std::vector<int> pairs) {
  return make({&kCorrelation, {x}, {{"pairs", std::move(pairs)}}});
}

Value magnitude(const Value& x, std::vector<int> axes) {
  return make({&kMagnitude, {x}, {{"axes", std::move(axes)}}});
}

}  // namespace motesmith::ops
