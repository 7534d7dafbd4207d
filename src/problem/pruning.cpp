#include "problem/pruning.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "trials/ranking.h"

namespace motesmith {
namespace {

constexpr double kSimilarCost = 1.25;

// How far a constraint's measure on some folds may be from that on all.
constexpr double kMeasureNoise = 0.05;

// Two equally good programs differ by about this much on `windows`, by their seeds and by sampling.
double noise_margin(double score, size_t windows) {
  const double share = std::clamp(score, 0.5, 1.0);
  return 0.005 + std::sqrt(2 * share * (1 - share) / static_cast<double>(windows));
}

}  // namespace

// True if the goal lets this measure, which validation gives, make up for some of the score.
bool FoldRace::trades_against_score(const Aim& aim) const {
  return goal_.method == Goal::Method::weights && trial_.measures.contains(aim.name);
}

// The most that the trial's other measures may gain it over the incumbent, in units of the score.
double FoldRace::lead_over(const Trial& incumbent) const {
  const Aim& score = *std::ranges::find(goal_.aims, kScore, &Aim::name);
  double lead = 0;
  for (const Aim& aim : goal_.aims) {
    if (trades_against_score(aim))
      lead += aim.weight * (aim.gain(trial_.measures.at(aim.name)) -
                            aim.gain(incumbent.measures.at(aim.name)) + kMeasureNoise / aim.per);
  }
  return lead * score.per / score.weight;
}

// It compares the latency, and each cost that the goal weighs. The user's own measures are not known yet.
bool FoldRace::is_about_as_cheap(const Trial& incumbent) const {
  const Measures mine = measures_of(trial_), theirs = measures_of(incumbent);
  const auto is_no_worse = [&](const Aim& aim) {
    return aim.weight == 0 || aim.name == kScore || trades_against_score(aim) ||
           (!aim.maximises && mine.contains(aim.name) &&
            theirs.at(aim.name) <= kSimilarCost * mine.at(aim.name));
  };
  return incumbent.costs->latency_s <= kSimilarCost * trial_.costs->latency_s &&
         std::ranges::all_of(goal_.aims, is_no_worse);
}

std::optional<FoldRace::Loss> FoldRace::loss_to(const std::vector<Trial>& incumbents, int folds,
                                                size_t examples) const {
  // Where the score is only limited, a trial with a lower one may still win.
  if (!goal_.weighs(kScore)) return std::nullopt;
  const Trial* best = nullptr;
  for (const Trial& other : incumbents) {
    if (!is_about_as_cheap(other) || std::ssize(other.fold_scores) != folds) continue;
    if (!best || *other.score - lead_over(other) > *best->score - lead_over(*best)) best = &other;
  }
  if (!best) return std::nullopt;
  const std::vector<double>& scores = trial_.fold_scores;
  const double deficit =
      std::transform_reduce(scores.begin(), scores.end(), best->fold_scores.begin(), 0.0, std::plus(),
                            [](double mine, double theirs) { return theirs - mine; }) /
      static_cast<double>(scores.size());
  if (deficit - lead_over(*best) <= noise_margin(*best->score, examples)) return std::nullopt;
  return Loss{best->number, *best->score - deficit};
}

}  // namespace motesmith
