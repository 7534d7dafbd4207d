#include "search/strategy.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "search/strategies/random_strategy.h"

namespace motesmith {

extern const StrategyKind kBayes, kMango, kEvolution, kTuner, kReinforce, kProgressive, kRandom, kGrid;

namespace {

constexpr const StrategyKind* kStrategies[] = {&kBayes,     &kMango,       &kEvolution, &kTuner,
                                               &kReinforce, &kProgressive, &kRandom,    &kGrid};

}  // namespace

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  for (const StrategyKind* kind : kStrategies) names.emplace_back(kind->name);
  return names;
}

std::unique_ptr<Strategy> make_strategy(Space space, const StrategyOptions& options) {
  const std::string& name = options.settings.name;
  for (const StrategyKind* kind : kStrategies) {
    if (kind->name == name) return kind->make(std::move(space), options);
  }
  throw InputError(fmt::format("strategy \"{}\"", name), "unknown strategy", suggest(name, strategy_names()));
}

}  // namespace motesmith
