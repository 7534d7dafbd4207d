#include <algorithm>

#include "base/statistics.h"
#include "search/strategies/random_strategy.h"

namespace motesmith {
namespace {

// An objective's ratio to its bound is capped, so that one wild value does not decide every tournament.
constexpr double kWorstRatio = 10;

// This is the aging evolution of muNAS (Liberis et al., 2021). The population is the latest trials, so the
// oldest leaves however good it was. A child is one mutation of a tournament's winner.
class Evolution : public RandomStrategy {
 public:
  using RandomStrategy::RandomStrategy;

 private:
  using Members = std::span<const Observation>;

  std::optional<Proposal> propose(std::span<const Point> pending, Random& random) override {
    const StrategySettings& settings = options().settings;
    if (std::ssize(history()) < settings.population) return std::nullopt;
    const Members population = Members(history()).last(settings.population);
    const std::vector<double> losses = scalarised(population, random);
    int winner = random.below(population.size());
    for (int ranked = 1; ranked < settings.tournament; ++ranked) {
      if (const int opponent = random.below(population.size()); losses[opponent] < losses[winner])
        winner = opponent;
    }
    const Observation& parent = population[winner];
    std::optional<Proposal> child =
        first_new(pending, [&] { return sampler().mutate(parent.point, random); });
    if (child) child->reason.parent = parent.number;
    return child;
  }

  // Returns each member's worst ratio of an objective to its bound, with random weights for each tournament.
  static std::vector<double> scalarised(Members population, Random& random) {
    std::map<std::string, std::vector<double>> by_limit;
    for (size_t i = 0; i < population.size(); ++i) {
      for (const auto& [limit, share] : population[i].usage)
        by_limit.try_emplace(limit, population.size()).first->second[i] = share;
    }
    std::vector<std::vector<double>> ratios = shortfalls(population);
    for (auto& [limit, shares] : by_limit) ratios.push_back(std::move(shares));
    std::vector<double> losses(population.size());
    for (const std::vector<double>& objective : ratios) {
      const double weight = 1 - random.uniform();
      for (size_t i = 0; i < losses.size(); ++i)
        losses[i] = std::max(losses[i], std::min(objective[i], kWorstRatio) / weight);
    }
    return losses;
  }

  // A score has no bound, so it is scaled until the population's best counts as 1 and its median as 2.
  static std::vector<std::vector<double>> shortfalls(Members population) {
    std::vector<std::vector<double>> by_objective;
    for (const Observation& member : population) {
      const std::vector<double> qualities = member.qualities();
      by_objective.resize(std::max(by_objective.size(), qualities.size()));
      for (size_t k = 0; k < qualities.size(); ++k) by_objective[k].push_back(qualities[k]);
    }
    std::vector ratios(by_objective.size(), std::vector(population.size(), kWorstRatio));
    for (size_t k = 0; k < by_objective.size(); ++k) {
      const double best = std::ranges::max(by_objective[k]),
                   usual = best - median(by_objective[k], Middle::lower);
      for (size_t i = 0; i < population.size(); ++i) {
        const std::vector<double> qualities = population[i].qualities();
        if (k >= qualities.size()) continue;
        const double gap = best - qualities[k];
        ratios[k][i] = 1 + (gap == 0 ? 0 : usual > 0 ? gap / usual : 1);
      }
    }
    return ratios;
  }
};

}  // namespace

extern const StrategyKind kEvolution{"evolution", make_as<Evolution>};

}  // namespace motesmith
