#pragma once

#include <functional>

#include "rules/true_intervals.h"
#include "search/space.h"

namespace motesmith {

// Data that may hold fewer false alarms than this cannot show a limit on them by counting.
inline constexpr double kCountableAlarms = 10;

// Moves a param from a value to any place of its range, from 0 to 1. A range of probabilities is spaced by
// its log-odds.
class ParamSweep {
 public:
  explicit ParamSweep(Parameter parameter) : parameter_(std::move(parameter)) {}
  Point at(Point values, double place) const;

 private:
  Parameter parameter_;
};

struct OperatingPoint {
  Point values;
  double false_alarms = 0;  // to expect in the data, by the model of their tail
  // The mean recall over settings on both sides of this one, which depends less on a few false alarms.
  double mean_recall = 0;
  // If it is set, the tail would have cost too many events, so `false_alarms` are only those that were
  // counted.
  bool is_doubted = false;
};

struct AlarmBudget {
  double allowed = 0;  // false alarms, in all the streams
  double repeats = 1;  // how many times the streams hold each recorded sound
};

// Tightens params from `start` until the tail of the false alarms says that the budget is kept. Of the ways
// to do that, it takes the one that finds the most events.
OperatingPoint extrapolated_point(const std::vector<Parameter>& parameters, const Point& start,
                                  AlarmBudget budget,
                                  const std::function<rules::EventCounts(const Point&)>& counts_at);

}  // namespace motesmith
