#pragma once

#include "study/records.h"
#include "train/learner.h"

namespace motesmith {

// Decides, after each fold, whether a trial trails an incumbent so clearly that its other fits are wasted.
class FoldRace {
 public:
  // `trial` has its costs, and its scores and measures on the folds so far.
  FoldRace(const Goal& goal, const Trial& trial) : goal_(goal), trial_(trial) {}

  struct Loss {
    int incumbent;  // its number
    double projected_score;
  };
  // Only incumbents that are about as cheap, and that ran as many `folds`, can beat it.
  std::optional<Loss> loss_to(const std::vector<Trial>& incumbents, int folds, size_t examples) const;

 private:
  bool trades_against_score(const Aim& aim) const;
  double lead_over(const Trial& incumbent) const;
  bool is_about_as_cheap(const Trial& incumbent) const;

  const Goal& goal_;
  const Trial& trial_;
};

}  // namespace motesmith
