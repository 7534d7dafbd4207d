#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/files.h"
#include "search/observation.h"

namespace motesmith {

// Proposes points. It keeps no state that the study lacks: a new strategy with the same seed that is
// told the same observations, in the same order, gives the same answer to the same question, which is how
// a search resumes. It is not thread-safe.
class Strategy {
 public:
  virtual ~Strategy() = default;

  virtual void tell(Observation observation) = 0;
  // The point for trial `number`: never one already told, nor one of the `pending` ones that are
  // still being evaluated. Nothing once the space is exhausted.
  virtual std::optional<Proposal> ask(int number, std::span<const Point> pending) = 0;
};

// What is done about a candidate that is over a limit: it is not evaluated; it is, at a penalty; it is shrunk
// until it fits; or another is proposed.
enum class OverLimit { reject, penalise, repair, preserve };

// What users choose.
struct StrategySettings {
  std::string name = "bayes";
  uint64_t seed = 0;
  OverLimit over_limit = OverLimit::reject;
  double penalty = 0.05;  // of score, for each doubling of a limit

  std::optional<double> exploration = 2;  // mango's; adaptive without a value
  int samples = 5000;
  int population = 20, tournament = 5;  // evolution's
  std::optional<TextFile> rules;        // the tuner's, if not its usual ones
  bool has_soft_penalties = false;      // reinforce's reward is RENA's, and not MnasNet's
};

struct StrategyOptions {
  StrategySettings settings;
  // Tried first, in order, each made valid by Space::complete.
  std::vector<Point> starts;
  // Of a related study. Its best points are tried before the starts, and replace those that it had tried.
  std::vector<Observation> earlier;
  // Far cheaper than a trial, and always the same for a point. Repairing and preserving need it.
  std::function<bool(const Point&)> fits;
  int workers = 1;
  // If it is set, each start passes through this when its turn comes. It may be slow, but must not vary.
  std::function<Point(const Point&)> fit_start;
};

// What a strategy needs of the rest of a search.
struct StrategyTraits {
  bool reads_curves = false;       // trials record their learning curves for it
  bool varies_batch_size = false;  // so the space should offer it several
  bool has_rules_file = false;     // a study gets a copy of its default rules
  bool morphs_networks = false;    // by default it searches the freeform backbone
  bool weighs_costs = false;       // its default goal trades RAM, flash and latency against the score
};

std::vector<std::string> strategy_names();
// Throws an InputError for an unknown strategy.
const StrategyTraits& traits_of(const StrategySettings& settings);

// Throws an InputError that suggests the nearest name.
std::unique_ptr<Strategy> make_strategy(Space space, const StrategyOptions& options);

}  // namespace motesmith
