#include "search/surrogates/surrogate_set.h"

#include <algorithm>

namespace motesmith {
namespace {

constexpr Surrogate::Settings kScoreSettings{224, 160, 1.1, true};
constexpr Surrogate::Settings kFailureSettings{160, 96, 1.15};

// A resource is not modelled until some point has used this share of its limit.
constexpr double kNotableUsage = 0.1;
constexpr size_t kLeaderCount = 4, kContenderCount = 48;
// Misses among this many of the latest trials are avoided.
constexpr size_t kRememberedMisses = 128;

// No user's parameter has an empty name.
const char* const kIsEarlier = "";

Space with_study_switch(Space space, bool has_earlier) {
  if (has_earlier) space.parameters.push_back({kIsEarlier, Choices{{false, true}}});
  return space;
}

template <class Merit>
void keep_highest(std::vector<size_t>& chosen, size_t count, const Merit& merit) {
  std::ranges::stable_sort(chosen, std::greater(), merit);
  chosen.resize(std::min(count, chosen.size()));
}

}  // namespace

SurrogateSet::SurrogateSet(Space space, const std::vector<Observation>& earlier)
    : encoding_(with_study_switch(std::move(space), !earlier.empty())),
      scores_(encoding_, kScoreSettings),
      log_work_(encoding_, kCostSettings),
      failures_(encoding_, kFailureSettings) {
  for (const Observation& observation : earlier) {
    Point point = observation.point;
    point[kIsEarlier] = true;
    add(observation, encoding_.encode(point), false);
  }
}

void SurrogateSet::add(const Observation& observation, const Eigen::VectorXd& coordinates, bool is_own) {
  add_usages(log_usages_, encoding_, coordinates, observation.usage);
  if (observation.score) {
    scores_.add(coordinates, *observation.score);
    add_objectives(objectives_, encoding_, kScoreSettings, coordinates, observation.objectives);
    // A point that was cut short says nothing about what finishing it would take.
    if (observation.work > 0) log_work_.add(coordinates, std::log(observation.work));
  }
  // A point that was rejected for its size says nothing about whether it would have failed.
  const bool fits = observation.worst_usage() <= 1, failed = fits && !observation.score;
  if (fits) failures_.add(coordinates, failed ? 1 : -1);
  if (is_own) {
    records_.push_back({observation.point, coordinates, fits ? observation.score : std::nullopt,
                        observation.worst_usage(), failed});
  }
}

Acquisition SurrogateSet::acquisition(std::span<const Point> pending, Random& random) {
  Acquisition result;
  for (auto& [limit, log_usage] : log_usages_) {
    if (log_usage.highest() > std::log(kNotableUsage)) result.log_usages.push_back(log_usage.posterior());
  }
  if (!failures_.empty() && failures_.highest() > 0) result.failure = failures_.posterior();

  std::vector<size_t> scored, oversize;
  for (size_t i = 0; i < records_.size(); ++i) {
    if (!records_[i].failed) (records_[i].score ? scored : oversize).push_back(i);
  }
  // Until some point fits, the search aims only at fitting.
  if (scored.empty()) {
    keep_highest(oversize, kLeaderCount, [&](size_t i) { return -records_[i].worst_usage; });
    for (const size_t i : oversize) result.leaders.push_back(records_[i].point);
    return result;
  }
  for (const auto& record : std::span(records_).last(std::min(records_.size(), kRememberedMisses))) {
    if (record.score) continue;
    result.misses.conservativeResize(record.coordinates.size(), result.misses.cols() + 1);
    result.misses.rightCols(1) = record.coordinates;
  }
  if (!log_work_.empty()) result.log_work = log_work_.posterior();
  objectives_.size() > 1 ? aim_at_front(result, scored, encoding_.encode(pending), random)
                         : aim_at_score(result, scored, encoding_.encode(pending));
  return result;
}

void SurrogateSet::aim_at_score(Acquisition& acquisition, std::vector<size_t> scored,
                                const Eigen::MatrixXd& pending) {
  GaussianProcess& process = acquisition.score.emplace(scores_.posterior()).process;
  // The highest score is partly luck, so the surrogate's mean decides among the best few.
  keep_highest(scored, kContenderCount, [&](size_t i) { return records_[i].score; });
  std::map<size_t, double> expected;
  for (const size_t i : scored) expected[i] = process.mean(records_[i].coordinates)[0];
  keep_highest(scored, kLeaderCount, [&](size_t i) { return expected.at(i); });
  for (const size_t i : scored) acquisition.leaders.push_back(records_[i].point);
  acquisition.incumbent = expected.at(scored[0]);

  // A pending point is assumed to turn out as predicted, so that there is little to gain near it.
  for (int i = 0; i < pending.cols(); ++i) {
    process.believe(pending.col(i));
    if (acquisition.log_feasibility(pending.col(i))[0] > std::log(0.5))
      acquisition.incumbent = std::max(acquisition.incumbent, process.mean(pending.col(i))[0]);
  }
}

void SurrogateSet::aim_at_front(Acquisition& acquisition, std::vector<size_t> scored,
                                const Eigen::MatrixXd& pending, Random& random) {
  std::vector<Posterior> models;
  for (Surrogate& objective : objectives_) {
    GaussianProcess& process = models.emplace_back(objective.posterior()).process;
    for (int i = 0; i < pending.cols(); ++i) process.believe(pending.col(i));
  }
  Eigen::MatrixXd reached(pending.rows(), std::ssize(scored) + pending.cols());
  for (int i = 0; i < std::ssize(scored); ++i) reached.col(i) = records_[scored[i]].coordinates;
  reached.rightCols(pending.cols()) = pending;
  std::vector<size_t> members = acquisition.front.emplace(std::move(models), reached, random).members();
  random.shuffle(members);
  for (const size_t member : members) {
    if (member < scored.size() && acquisition.leaders.size() < kLeaderCount)
      acquisition.leaders.push_back(records_[scored[member]].point);
  }
}

}  // namespace motesmith
