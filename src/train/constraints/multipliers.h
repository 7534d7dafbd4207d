#pragma once

#include <map>
#include <optional>
#include <vector>

namespace motesmith {

enum class Enforcement { penalty, lagrange, augmented };

// This says how a constraint is enforced.
struct EnforcementOptions {
  Enforcement method = Enforcement::penalty;
  double weight = 1;  // This is the penalty's weight, the multipliers' rate of ascent, or both.
  // If set, the mean violation may be this much. Otherwise each example's own violation must be 0.
  std::optional<double> allowed;
  double starts_at = 0;  // The constraint starts after this share of the training.
  double growth = 0;     // If not 0, the allowed mean is this many times the mean when the constraint starts.
};

// This computes the weight of one constraint's violations in the loss, as training goes on.
class Multipliers {
 public:
  // A training has this many rounds. Multipliers are updated once a round, whatever the epochs and the batch
  // size.
  static constexpr int kRounds = 20;

  Multipliers(const EnforcementOptions& enforcement, int visits);

  // Records an example's violation, and returns its weight. `key` identifies the example.
  float weigh(int key, double amount);
  // Call this after each batch.
  void advance(double progress);
  // Freezes the multipliers, and stops recording violations.
  void hold() { is_held_ = true; }
  // Returns the mean violation in each round.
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
