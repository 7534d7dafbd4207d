#include "events/operating_point.h"

#include <algorithm>
#include <cmath>

#include "events/false_alarm_tail.h"
#include "search/axis.h"

namespace motesmith {
namespace {

constexpr int kSweepSteps = 32, kMeanSettings = 6;
constexpr double kLeastProbability = 1e-3;
// Values are rounded to three digits, so the first try lies this many steps past the fitted one.
constexpr double kRoundingSteps = 0.05;
constexpr double kLeastKeptHits = 0.9, kCapSteps = 0.25;

struct Tightened {
  OperatingPoint point;
  int hits = 0;
  bool is_within = false;

  // Where no param reaches the limit, the best is the one that leaves the fewest false alarms.
  auto merit() const { return std::tuple(is_within, is_within ? point.mean_recall : 0, -point.false_alarms); }
};

// Sweeps one param, in the direction in which false alarms fall.
class Tightening {
 public:
  Tightening(const Parameter& parameter, const Point& start,
             const std::function<rules::EventCounts(const Point&)>& counts_at)
      : sweep_(parameter), start_(start), counts_at_(counts_at) {
    for (int step = 0; step <= kSweepSteps; ++step)
      alarms_.push_back(counts_at(values_at(step)).false_alarms);
    // A rule that is always true has one alarm in all, so the ends say less than the peak does.
    const auto peak = std::ranges::max_element(alarms_);
    const auto hits_at = [&](int step) { return counts_at(values_at(step)).hits; };
    const bool falls_both_ways = alarms_.front() < *peak && alarms_.back() < *peak;
    is_reversed_ = falls_both_ways && alarms_.front() == alarms_.back() ? hits_at(0) < hits_at(kSweepSteps)
                                                                        : alarms_.front() < alarms_.back();
    if (is_reversed_) std::ranges::reverse(alarms_);
  }

  std::optional<Tightened> within(AlarmBudget budget) const {
    const double allowed = budget.allowed;
    const std::optional<FalseAlarmTail> tail = FalseAlarmTail::fitted(alarms_, budget.repeats);
    if (!tail) return std::ranges::max(alarms_) == 0 ? std::optional(centred()) : std::nullopt;
    const auto tried = [&](double step) {
      const Point values = values_at(step);
      const rules::EventCounts counts = counts_at_(values);
      // One odd recording must not decide the threshold, but many show that the model is wrong.
      const bool is_plausible = counts.false_alarms <= most_by_chance(allowed);
      const double expected = std::max(tail->count_at(step), is_plausible ? 0.0 : counts.false_alarms);
      return Tightened{{values, expected}, counts.hits, expected <= allowed};
    };
    double step = std::min<double>(tail->step_for(allowed) + kRoundingSteps, kSweepSteps);
    Tightened first = tried(step);
    while (!first.is_within && step < kSweepSteps) first = tried(step = std::floor(step + 1));
    // Where tightening further misses no more, the middle of that stretch is safest from both errors.
    double last = step;
    while (last < kSweepSteps && tried(std::floor(last + 1)).hits >= first.hits) last = std::floor(last + 1);
    const Tightened middle = tried((step + last) / 2);
    Tightened chosen = middle.is_within && middle.hits >= first.hits ? middle : first;
    if (const std::optional<Tightened> capped = capped_before(step, chosen.hits, allowed)) chosen = *capped;
    const double loosest = tail->first_step(), strictest = std::min<double>(2 * step - loosest, kSweepSteps);
    for (int i = 0; i < kMeanSettings; ++i) {
      const double place = std::lerp(loosest, strictest, (i + 0.5) / kMeanSettings);
      chosen.point.mean_recall += counts_at_(values_at(place)).recall() / kMeanSettings;
    }
    return chosen;
  }

 private:
  // An estimate must not give up many events that the data shows can be found with no false alarm to spare.
  // Returns the strictest setting before `step` that does not, if `hits` are too few.
  std::optional<Tightened> capped_before(double step, int hits, double allowed) const {
    const auto is_over = [&](int count) { return count > allowed; };
    const auto kept =
        static_cast<double>(alarms_.rend() - std::find_if(alarms_.rbegin(), alarms_.rend(), is_over));
    if (kept >= step) return std::nullopt;
    const double fewest = kLeastKeptHits * counts_at_(values_at(kept)).hits;
    if (hits >= fewest) return std::nullopt;
    double last = kept;
    while (last + kCapSteps < step && counts_at_(values_at(last + kCapSteps)).hits >= fewest)
      last += kCapSteps;
    const rules::EventCounts counts = counts_at_(values_at(last));
    return Tightened{{.values = values_at(last),
                      .false_alarms = static_cast<double>(counts.false_alarms),
                      .is_doubted = true},
                     counts.hits,
                     counts.false_alarms <= allowed};
  }

  // With no false alarm anywhere, there is no tail to fit. The middle of the stretch that finds the most
  // events is then as far as can be from both the unseen false alarms and the misses.
  Tightened centred() const {
    std::vector<rules::EventCounts> counts;
    for (int step = 0; step <= kSweepSteps; ++step) counts.push_back(counts_at_(values_at(step)));
    const auto first = std::ranges::max_element(counts, {}, &rules::EventCounts::hits);
    const auto end = std::find_if(first, counts.end(),
                                  [&](const rules::EventCounts& other) { return other.hits < first->hits; });
    const ptrdiff_t middle = (first - counts.begin()) + (end - first - 1) / 2;
    return {{values_at(static_cast<double>(middle)), 0, first->recall()}, first->hits, true};
  }

  Point values_at(double step) const {
    return sweep_.at(start_, is_reversed_ ? 1 - step / kSweepSteps : step / kSweepSteps);
  }

  ParamSweep sweep_;
  const Point& start_;
  const std::function<rules::EventCounts(const Point&)>& counts_at_;
  bool is_reversed_ = false;
  std::vector<int> alarms_;
};

}  // namespace

Point ParamSweep::at(Point values, double place) const {
  const auto* range = std::get_if<RealRange>(&parameter_.domain);
  if (!range || range->log || range->low < 0 || range->high > 1) {
    values[parameter_.name] = Axis(parameter_.domain).at(place);
    return values;
  }
  const auto log_odds = [](double probability) {
    const double within = std::clamp(probability, kLeastProbability, 1 - kLeastProbability);
    return std::log(within / (1 - within));
  };
  const double probability =
      1 / (1 + std::exp(-std::lerp(log_odds(range->low), log_odds(range->high), place)));
  values[parameter_.name] = std::clamp(probability, range->low, range->high);
  return values;
}

OperatingPoint extrapolated_point(const std::vector<Parameter>& parameters, const Point& start,
                                  AlarmBudget budget,
                                  const std::function<rules::EventCounts(const Point&)>& counts_at) {
  const rules::EventCounts counted = counts_at(start);
  OperatingPoint point{start, static_cast<double>(counted.false_alarms), counted.recall()};
  // If one param's whole range is not enough, another goes on from there.
  for (size_t round = 0; round < parameters.size(); ++round) {
    std::optional<Tightened> best;
    for (const Parameter& parameter : parameters) {
      const std::optional<Tightened> own = Tightening(parameter, point.values, counts_at).within(budget);
      if (own && (!best || own->merit() > best->merit())) best = own;
    }
    if (!best || (round > 0 && best->point.false_alarms >= point.false_alarms)) break;
    point = best->point;
    if (best->is_within) break;
  }
  return point;
}

}  // namespace motesmith
