#include "search/strategies/bayes.h"

#include <algorithm>
#include <limits>

namespace motesmith {
namespace {

// This many points, including the starting ones, are tried before the surrogates are trusted.
constexpr int kFewestFirstPoints = 5, kMostFirstPoints = 8;

// The acquisition function is maximised by mutation and not by its gradient, because most parameters are
// discrete, and only the space knows which points are valid.
constexpr int kDraws = 64, kMutantsPerLeader = 32;
constexpr int kRounds = 12, kMutantsPerRound = 40;
// Steps shrink to this share by the last round. Some steps around the best points are short from the start.
constexpr double kLastReach = 0.01, kShortReach = 0.03;
// The search continues from this many of the best points in the shortlist.
constexpr size_t kClimbers = 3;
constexpr size_t kShortlistLength = 8;

// With many parameters and few trials, the surrogates are uncertain nearly everywhere, and the maximum would
// be in a far corner each time. So most proposals then stay within a few changes of a good point, and all
// early ones do.
constexpr int kManyParameters = 16, kNearRounds = 1, kEarlyTrials = 32;
constexpr double kNearShare = 0.8;

// Once trials have failed, this share of proposals avoids likely failures. The rest may probe the boundary.
constexpr double kFailureAvoidingShare = 0.85;

}  // namespace

extern const StrategyKind kBayes{"bayes", make_as<Bayes>};

Bayes::Bayes(Space space, const StrategyOptions& options)
    : RandomStrategy(std::move(space), options), surrogates_(this->space(), this->options().earlier) {}

void Bayes::learn(const Observation& observation) { surrogates_.add(penalised(observation)); }

std::optional<Proposal> Bayes::propose(std::span<const Point> pending, Random& random) {
  const int parameters = surrogates_.encoding().parameter_count();
  // A few random points teach nothing about many parameters, and are more expensive and worse than a starting
  // point's neighbours.
  const int first_points = parameters >= kManyParameters && !options().starts.empty()
                               ? 1
                               : std::clamp(parameters + 2, kFewestFirstPoints, kMostFirstPoints);
  if (parameters == 0) return std::nullopt;
  if (history().empty() || std::ssize(history()) + std::ssize(options().earlier) < first_points ||
      !surrogates_.informative()) {
    // With many parameters, a few points of the sequence would lie nearly on a line.
    if (parameters >= kManyParameters) return std::nullopt;
    const Point point = sampler().spread(history().size() + pending.size(), options().settings.seed, random);
    return is_new(point, pending) ? std::optional(Proposal{point}) : std::nullopt;
  }
  Acquisition acquisition = surrogates_.acquisition(pending, random);
  if (acquisition.failure)
    acquisition.avoids_failures = acquisition.score && random.uniform() < kFailureAvoidingShare;

  const bool stays_near = parameters >= kManyParameters && (acquisition.score || acquisition.front) &&
                          (std::ssize(history()) < kEarlyTrials || random.uniform() < kNearShare);
  std::vector<Point> batch(stays_near ? 0 : kDraws);
  for (Point& point : batch) point = sampler().complete({}, random);
  for (const Point& leader : acquisition.leaders) {
    const Point valid = sampler().complete(leader, random);
    for (int i = 0; i < kMutantsPerLeader; ++i)
      batch.push_back(sampler().mutate(valid, random, stays_near || i % 4 != 0 ? 1 : kShortReach));
  }
  std::vector<RankedPoint> shortlist;
  consider(batch, acquisition, pending, shortlist);
  if (shortlist.empty()) return std::nullopt;

  for (int round = 0; round < (stays_near ? kNearRounds : kRounds); ++round)
    consider(next_steps(shortlist, round, random), acquisition, pending, shortlist);
  return Proposal{std::move(shortlist[0].point)};
}

// Half of the steps follow the lines between good points, which tend to run along a ridge or the edge of a
// limit.
std::vector<Point> Bayes::next_steps(const std::vector<RankedPoint>& shortlist, int round,
                                     Random& random) const {
  const double reach = std::pow(kLastReach, round / (kRounds - 1.0));
  const size_t climbers = std::min(kClimbers, shortlist.size());
  std::vector<Point> steps(kMutantsPerRound);
  for (size_t i = 0; i < steps.size(); ++i) {
    const Point& base = shortlist[i % climbers].point;
    if (round < 2 || i % 2 == 0) {
      steps[i] = sampler().mutate(base, random, reach);
      continue;
    }
    const Point& from = shortlist[random.below(shortlist.size())].point;
    const Point& to = shortlist[random.below(climbers)].point;
    const double share = random.uniform(0.3, 2);
    steps[i] = sampler().shifted(base, from, to, share, random);
  }
  return steps;
}

std::optional<Point> Bayes::best_of(const std::vector<Point>& points, std::span<const Point> pending,
                                    Random& random) {
  std::vector<RankedPoint> shortlist;
  consider(points, surrogates_.acquisition(pending, random), pending, shortlist);
  return shortlist.empty() ? std::nullopt : std::optional(shortlist[0].point);
}

void Bayes::consider(const std::vector<Point>& batch, const Acquisition& acquisition,
                     std::span<const Point> pending, std::vector<RankedPoint>& shortlist) const {
  if (batch.empty()) return;
  const auto floor = [&] {
    return shortlist.size() < kShortlistLength ? -std::numeric_limits<double>::infinity()
                                               : shortlist.back().utility;
  };
  const Eigen::ArrayXd utilities = acquisition.utility(surrogates_.encoding().encode(batch), floor());
  for (int i = 0; i < std::ssize(batch); ++i) {
    if (!(utilities[i] > floor()) || !is_new(batch[i], pending)) continue;
    if (std::ranges::find(shortlist, batch[i], &RankedPoint::point) != shortlist.end()) continue;
    shortlist.insert(std::ranges::upper_bound(shortlist, utilities[i], std::greater(), &RankedPoint::utility),
                     {batch[i], utilities[i]});
    if (shortlist.size() > kShortlistLength) shortlist.pop_back();
  }
}

}  // namespace motesmith
