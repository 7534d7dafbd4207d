#pragma once

#include <optional>

#include "search/space.h"

namespace motesmith {

using Measures = std::map<std::string, double>;

// Of shares of limits, so that above 1 does not fit.
inline double worst_usage(const Measures& usage) {
  double worst = 0;
  for (const auto& [limit, share] : usage) worst = std::max(worst, share);
  return worst;
}

// How a trial's training went, as far as that is known.
struct Curves {
  std::vector<double> training_loss, validation_loss;  // after each epoch
  std::optional<double> training_score, validation_score;
};

// Why a strategy proposed a point. It is stored with the trial, and comes back with the result.
struct Reason {
  std::optional<int> parent;         // the trial that it was made from
  std::vector<std::string> actions;  // in the strategy's own terms
  std::string text;                  // in sentences
};

struct Proposal {
  Point point;
  Reason reason;
};

// What became of a point.
struct Observation {
  Point point;
  // Higher is better. Absent where the point was turned away or failed; a NaN counts as absent.
  std::optional<double> score;
  // Each known quantity over its limit, so that above 1 does not fit.
  Measures usage;
  // The effort of the evaluation, in any one unit.
  double work = 0;
  // Where a Pareto front is sought, its objectives. Higher is better.
  std::vector<double> objectives;
  Curves curves;
  Reason reason;
  int number = 0;

  double worst_usage() const { return motesmith::worst_usage(usage); }
  // The objectives, or else the score; none without a score.
  std::vector<double> qualities() const {
    return score && objectives.empty() ? std::vector{*score} : objectives;
  }
  bool is_feasible() const { return score && worst_usage() <= 1; }
};

}  // namespace motesmith
