#include "search/strategies/random_strategy.h"

namespace motesmith {
namespace {

// Beyond this many values on an axis, a grid is no different from random points.
constexpr int kMostGridValues = 1025;

// Tries every point of a grid with three values for each range, in a seeded order, and then grids with five,
// nine and so on. Choices take all their values from the start.
class Grid : public RandomStrategy {
 public:
  using RandomStrategy::RandomStrategy;

 private:
  std::optional<Proposal> propose(std::span<const Point> pending, Random& random) override {
    for (int levels = 3; levels <= kMostGridValues; levels = 2 * levels - 1) {
      const Space grid = with_levels(levels);
      if (std::optional<Proposal> proposal = any_new(Sampler(grid), pending, random)) return proposal;
    }
    return std::nullopt;
  }

  Space with_levels(int levels) const {
    Space grid = space();
    for (Parameter& parameter : grid.parameters) {
      if (std::holds_alternative<Choices>(parameter.domain)) continue;
      const Axis axis(parameter.domain);
      Choices values;
      for (int level = 0; level < levels; ++level) values.values.push_back(axis.at(level / (levels - 1.0)));
      parameter.domain = std::move(values);
    }
    return grid;
  }
};

}  // namespace

extern const StrategyKind kGrid{"grid", make_as<Grid>};

}  // namespace motesmith
