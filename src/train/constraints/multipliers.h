#pragma once

#include <map>
#include <optional>
#include <vector>

namespace motesmith {

enum class Enforcement { penalty, lagrange, augmented };

// How a constraint on some amount is kept.
struct EnforcementOptions {
  Enforcement method = Enforcement::penalty;
  double weight = 1;  // the penalty's, the multipliers' rate of ascent, or both
  // If set, the amount's mean may be this much. Otherwise each example has a constraint of its own, to 0.
  std::optional<double> allowed;
  double starts_at = 0;  // as a share of the training
  double growth = 0;     // unless 0, what is allowed is this many times the mean when the constraint starts
};

// The weight that one constraint's amounts have in the loss, as training goes on.
class Multipliers {
 public:
  // A training has this many rounds. Multipliers rise by the round, whatever the epochs and the batch size.
  static constexpr int kRounds = 20;

  Multipliers(const EnforcementOptions& enforcement, int visits);

  // Notes an example's amount, and gives its weight. `key` tells the examples apart.
  float weigh(int key, double amount);
  // After each batch.
  void advance(double progress);
  // From now on, nothing is noted and no multiplier moves.
  void hold() { is_held_ = true; }
  // The mean amount in each round.
  const std::vector<double>& history() const { return history_; }

 private:
  struct Mean {
    double sum = 0, count = 0;
    double value() const { return count > 0 ? sum / count : 0; }
  };

  double excess(double mean) const;
  void end_round();

  EnforcementOptions enforcement_;
  double visit_share_, progress_ = 0, multiplier_ = 0;
  std::map<int, double> by_example_;
  Mean recent_, round_;
  int rounds_ = 0;
  std::vector<double> history_;
  bool is_held_ = false;
};

}  // namespace motesmith
