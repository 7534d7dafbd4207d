#pragma once

#include <optional>

#include "search/space.h"

namespace motesmith {

using Measures = std::map<std::string, double>;

// Returns the largest share of any limit that is used. Above 1, the candidate does not fit.
inline double worst_usage(const Measures& usage) {
  double worst = 0;
  for (const auto& [limit, share] : usage) worst = std::max(worst, share);
  return worst;
}

// The learning curves and final scores of a trial, as far as they are known.
struct Curves {
  std::vector<double> training_loss, validation_loss;  // There is one value for each epoch.
  std::optional<double> training_score, validation_score;
};

// The reason why a strategy proposed a point. It is stored with the trial, and comes back with the result.
struct Reason {
  std::optional<int> parent;         // The point was derived from this trial.
  std::vector<std::string> actions;  // Only the strategy interprets these.
  std::string text;                  // This explains the proposal to the user.
};

struct Proposal {
  Point point;
  Reason reason;
};

// The result of evaluating a point.
struct Observation {
  Point point;
  // Higher is better. It is absent if the point was rejected or failed, and a NaN counts as absent.
  std::optional<double> score;
  // Each known cost divided by its limit. Above 1, the candidate does not fit.
  Measures usage;
  // The cost of the evaluation, in any unit that is the same for all trials.
  double work = 0;
  // A multi-objective search has a value here for each objective. Higher is better.
  std::vector<double> objectives;
  Curves curves;
  Reason reason;
  int number = 0;

  double worst_usage() const { return motesmith::worst_usage(usage); }
  // Returns the objectives or, in a single-objective search, the score. It is empty without a score.
  std::vector<double> qualities() const {
    return score && objectives.empty() ? std::vector{*score} : objectives;
  }
  bool is_feasible() const { return score && worst_usage() <= 1; }
};

}  // namespace motesmith
