#include <algorithm>

#include "search/pareto.h"
#include "search/strategies/random_strategy.h"
#include "search/surrogates/surrogate.h"

namespace motesmith {
namespace {

constexpr Surrogate::Settings kPredictorSettings{160, 96, 1.2, true};
constexpr int kFirstCandidates = 5, kChildren = 192;
constexpr double kLongestGrowth = 0.3;

// This is DPP-Net (Dong et al., 2018). It starts from the smallest candidates, and grows those on the Pareto
// front. Of the children that are predicted to fit, it proposes one that is predicted to be on their front.
class Progressive : public RandomStrategy {
 public:
  Progressive(Space space, const StrategyOptions& options)
      : RandomStrategy(std::move(space), options), encoding_(this->space()) {}

 private:
  void learn(const Observation& told) override {
    const Eigen::VectorXd point = encoding_.encode(told.point);
    add_usages(log_usages_, encoding_, point, told.usage);
    const Observation observation = penalised(told);
    if (!observation.score) return;
    const Gains qualities = observation.qualities();
    add_objectives(predictors_, encoding_, kPredictorSettings, point, qualities);
    if (!observation.is_feasible()) return;
    members_.push_back(history().size() - 1);
    gains_.emplace_back(qualities).push_back(
        -(told.usage.empty() ? size_of(told.point) : told.worst_usage()));
  }

  std::optional<Proposal> propose(std::span<const Point> pending, Random& random) override {
    if (encoding_.parameter_count() == 0) return std::nullopt;
    if (std::ssize(members_) < kFirstCandidates) {
      return first_new(pending, [&] {
        Point smallest;
        for (const std::string& name : space().sizes) smallest[name] = sampler().axis(name).at(0);
        return sampler().complete(smallest, random);
      });
    }
    const std::vector<size_t> front = non_dominated(gains_);
    std::vector<Proposal> children;
    for (int i = 0; i < kChildren; ++i) {
      const Observation& parent = history()[members_[front[random.below(front.size())]]];
      if (Point child = grown(parent.point, random); is_new(child, pending))
        children.push_back({std::move(child), {parent.number}});
    }
    return children.empty() ? std::nullopt : choose(children, random);
  }

  double size_of(const Point& point) const {
    double size = 0;
    for (const std::string& name : space().sizes)
      size += point.contains(name) ? sampler().axis(name).position(point.at(name)) : 0;
    return size;
  }

  // Raises one size, and half of the time makes another mutation too.
  Point grown(const Point& parent, Random& random) const {
    std::vector<std::string> sizes = space().sizes;
    std::erase_if(sizes, [&](const std::string& name) { return !parent.contains(name); });
    if (sizes.empty()) return sampler().mutate(parent, random);
    const std::string& size = sizes[random.below(sizes.size())];
    const Point child = sampler().moved(parent, size, kLongestGrowth * random.uniform(), random);
    return random.uniform() < 0.5 ? child : sampler().mutate(child, random);
  }

  std::optional<Proposal> choose(const std::vector<Proposal>& children, Random& random) {
    Eigen::MatrixXd points(encoding_.owners().size(), children.size());
    for (int i = 0; i < points.cols(); ++i) points.col(i) = encoding_.encode(children[i].point);
    Eigen::ArrayXd costs(points.cols());
    for (int i = 0; i < costs.size(); ++i)
      costs[i] = log_usages_.empty() ? size_of(children[i].point) : -INFINITY;
    for (auto& [limit, log_usage] : log_usages_) {
      const Posterior model = log_usage.posterior();
      costs = costs.max(model.centre + model.scale * model.process.mean(points));
    }
    std::vector<Eigen::ArrayXd> qualities(predictors_.size());
    for (size_t k = 0; k < qualities.size(); ++k)
      qualities[k] = predictors_[k].posterior().process.mean(points);

    const bool is_limited = !log_usages_.empty() && options().settings.over_limit != OverLimit::penalise;
    std::vector<size_t> kept;
    std::vector<Gains> predicted;
    for (int i = 0; i < costs.size(); ++i) {
      if (is_limited && costs[i] > std::max(0.0, costs.minCoeff())) continue;
      kept.push_back(i);
      Gains& gains = predicted.emplace_back();
      for (const Eigen::ArrayXd& quality : qualities) gains.push_back(quality[i]);
      gains.push_back(-costs[i]);
    }
    const std::vector<size_t> front = non_dominated(predicted);
    const size_t one = front[random.below(front.size())], other = front[random.below(front.size())];
    return children[kept[predicted[one] < predicted[other] ? other : one]];
  }

  Encoding encoding_;
  std::vector<Surrogate> predictors_;
  UsageSurrogates log_usages_;
  std::vector<size_t> members_;  // These index the feasible observations.
  std::vector<Gains> gains_;     // Each holds a member's objectives, and then its negated cost.
};

}  // namespace

extern const StrategyKind kProgressive{"progressive", make_as<Progressive>};

}  // namespace motesmith
