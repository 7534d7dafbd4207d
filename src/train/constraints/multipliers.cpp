#include "train/constraints/multipliers.h"

#include <algorithm>

namespace motesmith {
namespace {

// A steady excess of 1 raises a multiplier by this many times the weight over a whole training.
constexpr double kAscent = 10;
// The augmented Lagrangian's weight grows after a round whose excess did not fall by a tenth.
constexpr double kEnoughProgress = 0.9, kWeightGrowth = 1.15;
constexpr double kRecentDecay = 0.9, kLeastScale = 0.01;

}  // namespace

Multipliers::Multipliers(const EnforcementOptions& enforcement, int visits)
    : enforcement_(enforcement), visit_share_(std::min(1.0, kAscent / std::max(visits, 1))) {}

// The excess is relative to what is allowed, so that one weight suits limits of any size.
double Multipliers::excess(double mean) const {
  const std::optional<double>& allowed = enforcement_.allowed;
  return allowed ? std::min((mean - *allowed) / std::max(*allowed, kLeastScale), 1.0) : mean;
}

float Multipliers::weigh(int key, double amount) {
  const auto [method, weight, allowed, starts_at, growth] = enforcement_;
  // A constraint on a mean uses that of the recent batches, which hardly depends on this example.
  const double over = allowed ? excess(recent_.value()) : amount;
  for (Mean* mean : {&recent_, &round_}) *mean = {mean->sum + amount, mean->count + 1};
  if (progress_ < starts_at) return 0;
  if (method == Enforcement::penalty) return over > 0 ? static_cast<float>(weight) : 0;
  double& multiplier = allowed ? multiplier_ : by_example_[key];
  const double pull = multiplier + (method == Enforcement::augmented ? weight * over : 0);
  if (!allowed && !is_held_) multiplier += visit_share_ * weight * over;
  return static_cast<float>(std::max(pull, 0.0));
}

void Multipliers::advance(double progress) {
  if (enforcement_.growth > 0 && progress_ < enforcement_.starts_at)
    enforcement_.allowed = enforcement_.growth * recent_.value();
  recent_ = {kRecentDecay * recent_.sum, kRecentDecay * recent_.count};
  if (is_held_) return;
  if (enforcement_.allowed && progress_ >= enforcement_.starts_at) {
    const double ascent = kAscent * (progress - progress_) * enforcement_.weight * excess(recent_.value());
    multiplier_ = std::max(multiplier_ + ascent, 0.0);
  }
  progress_ = progress;
  if (progress * kRounds + 1e-9 >= rounds_ + 1 && round_.count > 0) end_round();
}

void Multipliers::end_round() {
  const double now = excess(round_.value());
  if (enforcement_.method == Enforcement::augmented && progress_ > enforcement_.starts_at &&
      !history_.empty() && now > std::max(0.0, kEnoughProgress * excess(history_.back())))
    enforcement_.weight *= kWeightGrowth;
  history_.push_back(round_.value());
  rounds_ = static_cast<int>(progress_ * kRounds + 1e-9);
  round_ = {};
}

}  // namespace motesmith
