#include <Eigen/Core>
#include <algorithm>

#include "search/strategies/random_strategy.h"

namespace motesmith {
namespace {

constexpr double kMnasNetExponent = -0.07, kRenaBase = 0.9;
constexpr int kBins = 8;  // A range is divided into this many bins.
constexpr double kPolicyRate = 0.4, kBaselineRate = 0.15, kLargestAdvantage = 2;
// This share of decisions ignores the policy, so that none becomes certain.
constexpr double kUniformShare = 0.05;

// One parameter's softmax, over its choices or over equal parts of its range.
class Decision {
 public:
  explicit Decision(const Parameter& parameter)
      : axis_(parameter.domain),
        is_binned_(axis_.ordered() && axis_.count() > kBins),
        logits_(Eigen::ArrayXd::Zero(is_binned_ ? kBins : static_cast<int>(axis_.count()))) {}

  void reinforce(const ParamValue& value, double advantage) {
    Eigen::ArrayXd gradient = -chances();
    gradient[bin_of(value)] += 1;
    logits_ += kPolicyRate * advantage * gradient;
  }

  ParamValue draw(Random& random) const {
    if (random.uniform() < kUniformShare) return axis_.sample(random);
    const Eigen::ArrayXd shares = chances();
    int bin = 0;
    for (double left = random.uniform(); bin + 1 < shares.size() && left >= shares[bin];)
      left -= shares[bin++];
    return is_binned_ ? axis_.at((bin + random.uniform()) / kBins) : axis_.value(bin);
  }

 private:
  Eigen::ArrayXd chances() const {
    const Eigen::ArrayXd odds = (logits_ - logits_.maxCoeff()).exp();
    return odds / odds.sum();
  }

  int bin_of(const ParamValue& value) const {
    if (is_binned_) return std::min(kBins - 1, static_cast<int>(axis_.position(value) * kBins));
    int bin = 0;
    while (bin + 1 < logits_.size() && axis_.value(bin) != value) ++bin;
    return bin;
  }

  Axis axis_;
  bool is_binned_;
  Eigen::ArrayXd logits_;
};

// A controller trained by REINFORCE, with a moving baseline. It has a table of logits for each parameter,
// since the papers' recurrent controllers need thousands of trials.
class Reinforce : public RandomStrategy {
 public:
  using RandomStrategy::RandomStrategy;

 private:
  std::optional<Proposal> propose(std::span<const Point> pending, Random& random) override {
    const std::map<std::string, Decision> policy = trained_policy();
    return first_new(pending, [&] {
      Point requested;
      for (const auto& [name, decision] : policy) requested[name] = decision.draw(random);
      return sampler().complete(std::move(requested), random);
    });
  }

  // The policy is retrained from the start each time, since the rewards' scale depends on all the scores.
  std::map<std::string, Decision> trained_policy() const {
    std::map<std::string, Decision> policy;
    for (const Parameter& parameter : space().parameters) policy.emplace(parameter.name, parameter);
    const std::vector<double> all = rewards();
    double baseline = 0, spread = 0;
    for (size_t i = 0; i < all.size(); ++i) {
      const double rate = std::max(kBaselineRate, 1.0 / static_cast<double>(i + 1)),
                   surprise = all[i] - baseline;
      baseline += rate * surprise;
      if (i == 0) continue;
      spread += std::max(kBaselineRate, 1.0 / static_cast<double>(i)) * (std::abs(surprise) - spread);
      if (spread == 0) continue;
      const double advantage = std::clamp(surprise / spread, -kLargestAdvantage, kLargestAdvantage);
      for (const auto& [name, value] : history()[i].point) {
        if (policy.contains(name)) policy.at(name).reinforce(value, advantage);
      }
    }
    return policy;
  }

  // Both rewards are products, so scores that may be negative are first shifted to lie above zero.
  std::vector<double> rewards() const {
    double least = INFINITY, most = -INFINITY;
    for (const Observation& observation : history()) {
      least = std::min(least, observation.score.value_or(least));
      most = std::max(most, observation.score.value_or(most));
    }
    if (least > most) least = most = 1;
    const double range = most > least ? most - least : 1;
    const double zero = least > 0 ? 0 : least - range;
    std::vector<double> all;
    for (const Observation& observation : history()) {
      const double quality =
          observation.score.value_or(std::max(least - range / 4, zero + (least - zero) / 2));
      all.push_back((quality - zero) * cost_factor(observation));
    }
    return all;
  }

  // MnasNet's reward weighs the tightest limit whether or not it is met. RENA's weighs every limit that is
  // exceeded.
  double cost_factor(const Observation& observation) const {
    if (observation.usage.empty()) return 1;
    if (!options().settings.has_soft_penalties) return std::pow(observation.worst_usage(), kMnasNetExponent);
    double factor = 1;
    for (const auto& [limit, share] : observation.usage)
      factor *= std::pow(kRenaBase, std::max(share - 1, 0.0));
    return factor;
  }
};

}  // namespace

extern const StrategyKind kReinforce{"reinforce", make_as<Reinforce>};

}  // namespace motesmith
