#include "search/strategies/random_strategy.h"

#include <algorithm>

namespace motesmith {
namespace {

constexpr uint64_t kStartStream = uint64_t{1} << 32;  // It is above every trial's number.
// After this many repeats in a row, the space is nearly exhausted, and so is small enough to enumerate.
constexpr int kFreshDraws = 100;
// The enumeration goes this far beyond the tried points, since a repair maps many combinations to one point.
constexpr int64_t kSpareCombinations = 100'000;
constexpr size_t kEarlierLeaders = 4;
// A strategy gets a few attempts to propose a point that fits. After that, random draws and mutations are
// filtered.
constexpr size_t kOwnAttempts = 8, kPlainAttempts = 120;
// Values are clamped to this, so that their differences and squares stay finite.
constexpr double kLargestNumber = 1e150;

Observation with_finite_numbers(Observation observation) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  const auto bound = [](double& value) { value = std::clamp(value, -kLargestNumber, kLargestNumber); };
  if (!is_finite(observation.score.value_or(NAN)) ||
      !std::ranges::all_of(observation.objectives, is_finite)) {
    observation.score.reset();
    observation.objectives.clear();
  }
  if (observation.score) bound(*observation.score);
  std::ranges::for_each(observation.objectives, bound);
  std::erase_if(observation.usage, [](const auto& entry) { return std::isnan(entry.second); });
  for (auto& [limit, share] : observation.usage)
    share = std::clamp(share, 1 / kLargestNumber, kLargestNumber);
  if (!is_finite(observation.work)) observation.work = 0;
  return observation;
}

}  // namespace

extern const StrategyKind kRandom{"random", make_as<RandomStrategy>};

RandomStrategy::RandomStrategy(Space space, const StrategyOptions& options)
    : space_(std::move(space)), sampler_(space_), options_(options) {
  for (Observation& observation : options_.earlier) observation = with_finite_numbers(observation);
  std::erase_if(options_.earlier, [&](const Observation& observation) {
    Random random(0);
    return sampler_.complete(observation.point, random) != observation.point;
  });
  start_from_earlier_leaders();
}

void RandomStrategy::start_from_earlier_leaders() {
  std::vector<Observation> leaders = options_.earlier;
  std::erase_if(leaders, std::not_fn(&Observation::is_feasible));
  std::ranges::stable_sort(leaders, std::greater(), &Observation::score);
  for (size_t i = 0; i < std::min(leaders.size(), kEarlierLeaders); ++i) starts_.push_back(leaders[i].point);
}

std::optional<Point> RandomStrategy::next_start(std::span<const Point> pending) {
  for (size_t i = 0;; ++i) {
    for (; i == starts_.size() && listed_starts_ < options_.starts.size(); ++listed_starts_) {
      const Point& listed = options_.starts[listed_starts_];
      Random random(derive_seed(options_.settings.seed, kStartStream + listed_starts_));
      const Point start = sampler_.complete(options_.fit_start ? options_.fit_start(listed) : listed, random);
      const auto tried = std::ranges::find(options_.earlier, start, &Observation::point);
      if (tried == options_.earlier.end() || !tried->score) starts_.push_back(start);
    }
    if (i == starts_.size()) return std::nullopt;
    if (is_new(starts_[i], pending)) return starts_[i];
  }
}

void RandomStrategy::tell(Observation observation) {
  told_.insert(observation.point);
  learn(history_.emplace_back(with_finite_numbers(std::move(observation))));
}

std::optional<Proposal> RandomStrategy::ask(int number, std::span<const Point> pending) {
  Random random(derive_seed(options_.settings.seed, number));
  const OverLimit way = options_.settings.over_limit;
  if (way == OverLimit::repair || way == OverLimit::preserve) {
    if (std::optional<Proposal> proposal = screened(pending, random)) return proposal;
  }
  return unscreened(pending, random);
}

std::optional<Proposal> RandomStrategy::unscreened(std::span<const Point> pending, Random& random) {
  if (const std::optional<Point> start = next_start(pending)) return Proposal{*start};
  if (std::optional<Proposal> proposal = propose(pending, random)) return proposal;
  return any_new(sampler_, pending, random);
}

std::optional<Proposal> RandomStrategy::screened(std::span<const Point> pending, Random& random) {
  const auto passes = [&](Point& point) {
    if (options_.settings.over_limit == OverLimit::repair) point = shrunk(point);
    return is_new(point, pending) && fits(point);
  };
  std::vector<Point> avoided(pending.begin(), pending.end());
  for (size_t attempt = 0; attempt < kOwnAttempts;) {
    std::optional<Proposal> proposal = unscreened(avoided, random);
    if (!proposal) return std::nullopt;
    if (std::ranges::count(starts_, proposal->point) == 0) ++attempt;
    avoided.push_back(proposal->point);
    if (passes(proposal->point)) return proposal;
  }
  for (size_t attempt = 0; attempt < kPlainAttempts; ++attempt) {
    const Observation* near = history_.empty() ? nullptr : &history_[random.below(history_.size())];
    Point point = near && near->worst_usage() <= 1 ? sampler_.mutate(near->point, random)
                                                   : sampler_.complete({}, random);
    if (passes(point)) return Proposal{point};
  }
  return std::nullopt;
}

Point RandomStrategy::shrunk(const Point& point) {
  return largest_within(space_, point, [&](const Point& smaller) { return fits(smaller); });
}

bool RandomStrategy::fits(const Point& point) {
  if (!known_fits_.contains(point)) known_fits_.emplace(point, options_.fits(point));
  return known_fits_.at(point);
}

bool RandomStrategy::is_new(const Point& point, std::span<const Point> pending) const {
  return !told_.contains(point) && std::ranges::find(pending, point) == pending.end();
}

std::optional<Proposal> RandomStrategy::first_new(std::span<const Point> pending,
                                                  const std::function<Point()>& make) const {
  for (int draw = 0; draw < kFreshDraws; ++draw) {
    if (Point point = make(); is_new(point, pending)) return Proposal{std::move(point)};
  }
  return std::nullopt;
}

std::optional<Proposal> RandomStrategy::any_new(const Sampler& sampler, std::span<const Point> pending,
                                                Random& random) const {
  if (auto drawn = first_new(pending, [&] { return sampler.complete({}, random); })) return drawn;
  const std::optional<Point> found =
      sampler.find([&](const Point& point) { return is_new(point, pending); },
                   std::ssize(told_) + std::ssize(pending) + kSpareCombinations, random);
  return found ? std::optional(Proposal{*found}) : std::nullopt;
}

Observation RandomStrategy::penalised(Observation observation) const {
  if (options_.settings.over_limit != OverLimit::penalise || !observation.score) return observation;
  double penalty = 0;
  for (const auto& [limit, share] : observation.usage)
    penalty += options_.settings.penalty * std::log2(std::max(share, 1.0));
  *observation.score -= penalty;
  for (double& objective : observation.objectives) objective -= penalty;
  observation.usage.clear();
  return observation;
}

}  // namespace motesmith
