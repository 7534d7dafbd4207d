#include <algorithm>
#include <numeric>

#include "search/strategies/random_strategy.h"
#include "search/surrogates/surrogate.h"

namespace motesmith {
namespace {

constexpr Surrogate::Settings kMangoSettings{224, 96, 1};
constexpr size_t kRandomStarts = 2;
constexpr double kChanceDecay = 0.9, kLeastRandomChance = 0.1;
constexpr uint64_t kCoinStream = uint64_t{1} << 33;
constexpr int kClusteringRounds = 8;

int nearest_column(const Eigen::MatrixXd& columns, const Eigen::VectorXd& point) {
  int nearest = 0;
  (columns.colwise() - point).colwise().squaredNorm().minCoeff(&nearest);
  return nearest;
}

// Runs k-means, starting from evenly spaced points.
Eigen::MatrixXd cluster_centres(const Eigen::MatrixXd& points, int count) {
  Eigen::MatrixXd centres(points.rows(), count);
  for (int k = 0; k < count; ++k) centres.col(k) = points.col(k * points.cols() / count);
  for (int round = 0; round < kClusteringRounds; ++round) {
    Eigen::MatrixXd sums = centres;
    Eigen::RowVectorXd sizes = Eigen::RowVectorXd::Ones(count);
    for (int i = 0; i < points.cols(); ++i) {
      const int k = nearest_column(centres, points.col(i));
      sums.col(k) += points.col(i);
      sizes[k] += 1;
    }
    centres = sums.array().rowwise() / sizes.array();
  }
  return centres;
}

// This is Mango (Sandha et al., 2020) as TinyNS uses it. It picks the highest upper confidence bound among
// random valid points, on a Gaussian process over sliders.
class Mango : public RandomStrategy {
 public:
  Mango(Space space, const StrategyOptions& options)
      : RandomStrategy(std::move(space), options), encoding_(this->space(), Encoding::Form::sliders) {}

 private:
  std::optional<Proposal> propose(std::span<const Point> pending, Random& random) override {
    if (encoding_.parameter_count() == 0 || history().size() < kRandomStarts ||
        picks_at_random(history().size() + pending.size()))
      return std::nullopt;
    Surrogate surrogate = thresholded_scores();
    if (surrogate.empty()) return std::nullopt;
    std::vector<Point> points(options().settings.samples);
    for (Point& point : points) point = sampler().complete({}, random);
    std::erase_if(points, [&](const Point& point) { return !is_new(point, pending); });
    if (points.empty()) return std::nullopt;

    const Eigen::MatrixXd sliders = encoding_.encode(points);
    const auto [mean, std_dev] = surrogate.posterior().process.predict(sliders);
    const Eigen::ArrayXd bounds = mean + exploration() * std_dev;
    std::vector<int> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int i) { return bounds[i]; });
    order.resize((order.size() + 3) / 4);
    return Proposal{points[order[in_free_cluster(sliders(Eigen::all, order), pending)]]};
  }

  // The probability of a random pick starts at 1, and falls with each one.
  bool picks_at_random(size_t iteration) const {
    Random coins(derive_seed(options().settings.seed, kCoinStream));
    double chance = 1;
    for (size_t i = kRandomStarts; i < iteration; ++i) {
      if (coins.uniform() < chance && chance > kLeastRandomChance) chance *= kChanceDecay;
    }
    return coins.uniform() < chance;
  }

  // A point past a hard threshold gets the worst score of the others, since a smooth model could not fit a
  // cliff.
  Surrogate thresholded_scores() const {
    std::vector<Observation> seen(history().size());
    std::ranges::transform(history(), seen.begin(), [&](const Observation& told) { return penalised(told); });
    double worst = INFINITY;
    for (const Observation& observation : seen) {
      if (observation.is_feasible()) worst = std::min(worst, *observation.score);
    }
    Surrogate surrogate(encoding_, kMangoSettings);
    if (std::isinf(worst)) return surrogate;
    for (const Observation& observation : seen)
      surrogate.add(encoding_.encode(observation.point),
                    observation.is_feasible() ? *observation.score : worst);
    return surrogate;
  }

  double exploration() const {
    const double turns = std::numbers::pi * static_cast<double>(history().size() - kRandomStarts + 1);
    const StrategySettings& settings = options().settings;
    return settings.exploration.value_or(std::sqrt(2 * std::log(settings.samples * turns * turns / 0.6)));
  }

  // Mango's batch takes the best point of each cluster of the top quarter. So this returns the best whose
  // cluster has no pending point.
  size_t in_free_cluster(const Eigen::MatrixXd& top, std::span<const Point> pending) const {
    if (pending.empty()) return 0;
    const int batch = std::max(options().workers, static_cast<int>(pending.size()) + 1);
    const Eigen::MatrixXd centres = cluster_centres(top, batch);
    std::set<int> taken;
    for (const Point& point : pending) taken.insert(nearest_column(centres, encoding_.encode(point)));
    for (int i = 0; i < top.cols(); ++i) {
      if (!taken.contains(nearest_column(centres, top.col(i)))) return i;
    }
    return 0;
  }

  Encoding encoding_;
};

}  // namespace

extern const StrategyKind kMango{"mango", make_as<Mango>};

}  // namespace motesmith
