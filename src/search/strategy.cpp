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

const StrategyKind& strategy_named(const std::string& name) {
  for (const StrategyKind* kind : kStrategies) {
    if (kind->name == name) return *kind;
  }
  throw InputError(fmt::format("strategy \"{}\"", name), "unknown strategy", suggest(name, strategy_names()));
}

}  // namespace

std::vector<std::string> strategy_names() {
  std::vector<std::string> names;
  for (const StrategyKind* kind : kStrategies) names.emplace_back(kind->name);
  return names;
}

const StrategyTraits& traits_of(const StrategySettings& settings) {
  return strategy_named(settings.name).traits;
}

std::unique_ptr<Strategy> make_strategy(Space space, const StrategyOptions& options) {
  return strategy_named(options.settings.name).make(std::move(space), options);
}

}  // namespace motesmith
