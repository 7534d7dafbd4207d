#pragma once

#include "search/strategies/random_strategy.h"
#include "search/surrogates/surrogate_set.h"

namespace motesmith {

// Bayesian optimisation. After the starting points and a few spread-out ones, it proposes the point that
// maximises the acquisition function.
class Bayes : public RandomStrategy {
 public:
  Bayes(Space space, const StrategyOptions& options);

 protected:
  void learn(const Observation& observation) override;
  std::optional<Proposal> propose(std::span<const Point> pending, Random& random) override;

  // Returns the untried point with the highest acquisition value.
  std::optional<Point> best_of(const std::vector<Point>& points, std::span<const Point> pending,
                               Random& random);

 private:
  struct RankedPoint {
    Point point;
    double utility;
  };

  std::vector<Point> next_steps(const std::vector<RankedPoint>& shortlist, int round, Random& random) const;
  // Merges a batch into the shortlist, which holds the best untried points so far, best first.
  void consider(const std::vector<Point>& batch, const Acquisition& acquisition,
                std::span<const Point> pending, std::vector<RankedPoint>& shortlist) const;

  SurrogateSet surrogates_;
};

}  // namespace motesmith
