#include <algorithm>

#include "search/strategies/random_strategy.h"

namespace motesmith {
namespace {

// Of an objective over its bound, so that one wild value does not decide every tournament.
constexpr double kWorstRatio = 10;

// The aging evolution of muNAS (Liberis et al., 2021). The population is the latest trials, so the oldest
// leaves however good it was. A child is one mutation of a tournament's winner.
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
      if (const int rival = random.below(population.size()); losses[rival] < losses[winner]) winner = rival;
    }
    const Observation& parent = population[winner];
    std::optional<Proposal> child =
        first_new(pending, [&] { return sampler().mutate(parent.point, random); });
    if (child) child->reason.parent = parent.number;
    return child;
  }

  // Each member's worst objective over its bound, with weights that are drawn anew for each tournament.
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

  // A score has no bound of its own, so the population's best counts as 1 and its median as 2.
  static std::vector<std::vector<double>> shortfalls(Members population) {
    std::vector<std::vector<double>> sorted;
    for (const Observation& member : population) {
      const std::vector<double> qualities = member.qualities();
      sorted.resize(std::max(sorted.size(), qualities.size()));
      for (size_t k = 0; k < qualities.size(); ++k) sorted[k].push_back(qualities[k]);
    }
    for (std::vector<double>& values : sorted) std::ranges::sort(values, std::greater());
    std::vector ratios(sorted.size(), std::vector(population.size(), kWorstRatio));
    for (size_t i = 0; i < population.size(); ++i) {
      const std::vector<double> qualities = population[i].qualities();
      for (size_t k = 0; k < qualities.size(); ++k) {
        const double gap = sorted[k][0] - qualities[k],
                     usual = sorted[k][0] - sorted[k][sorted[k].size() / 2];
        ratios[k][i] = 1 + (gap == 0 ? 0 : usual > 0 ? gap / usual : 1);
      }
    }
    return ratios;
  }
};

}  // namespace

extern const StrategyKind kEvolution{"evolution", make_as<Evolution>, {.morphs_networks = true}};

}  // namespace motesmith
