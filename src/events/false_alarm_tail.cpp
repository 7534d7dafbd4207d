#include "events/false_alarm_tail.h"

#include <algorithm>
#include <boost/math/distributions/poisson.hpp>
#include <cmath>

namespace motesmith {
namespace {

// The fit starts where this many distinct false alarms are left. More would come from the bulk, and not from
// the tail.
constexpr int kTailCount = 20;
// An extrapolation's error grows with its length, but a fit to a handful must still reach zero.
constexpr double kMostRelativeError = 0.5;

}  // namespace

// The scale is the mean excess over the first step, which is an exponential's maximum-likelihood estimate.
// Alarms that outlast the last step are censored.
std::optional<FalseAlarmTail> FalseAlarmTail::fitted(std::span<const int> counts, double repeats) {
  auto first = std::ranges::max_element(counts);
  while (first + 1 != counts.end() && first[1] >= kTailCount * repeats + counts.back()) ++first;
  const int ended = *first - counts.back();
  if (ended <= 0) return std::nullopt;
  double excess = 0;
  for (auto count = first; count + 1 != counts.end(); ++count) {
    // Between two steps the count falls exponentially too, so its mean is the logarithmic one.
    const double high = std::max(count[0], count[1]), low = std::min(count[0], count[1]);
    excess += high == low ? high : (high - low) / std::log(high / (low > 0 ? low : 0.25));
  }
  FalseAlarmTail tail;
  tail.first_step_ = static_cast<double>(first - counts.begin());
  tail.count_ = *first;
  tail.scale_ = excess / ended;
  tail.error_ = std::min(std::sqrt(repeats / *first), kMostRelativeError);
  return tail;
}

double FalseAlarmTail::count_at(double step) const {
  const double fall = (step - first_step_) / scale_;
  return count_ * std::exp(error_ * std::hypot(1, fall) - fall);
}

double FalseAlarmTail::step_for(double count) const {
  double low = first_step_, high = first_step_ + 100 * scale_;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (count_at(middle) > count ? low : high) = middle;
  }
  return high;
}

int most_by_chance(double expected) {
  if (expected <= 0) return 0;
  const boost::math::poisson_distribution<> counts(expected);
  int most = 0;
  while (cdf(counts, most) < 0.95) ++most;
  return most;
}

}  // namespace motesmith
