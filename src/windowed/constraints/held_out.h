#pragma once

#include "windowed/constraints/robustness.h"
#include "windowed/training/fitting.h"
#include "windowed/training/held_out_streams.h"

namespace motesmith {

// What one fold's model shows on the windows that it did not learn from.
struct HeldOut {
  Outcomes outcomes;
  std::vector<int> rows;
  Outcomes energies;  // only where the threshold is on them
  std::vector<float> unlabelled_energies;
  std::vector<AttackOutcome> attack_outcomes;

  void append(const HeldOut& more);
};

HeldOut hold_out(const Candidate& candidate, const FeatureMatrix& matrix, const Fold& fold,
                 const FittedModel& model, const std::stop_token& cancel);

// Before any window is scored, it gives a placeholder, since every threshold costs the same on the device.
float decision_threshold(const Candidate& candidate, const HeldOut& pooled);

// Measures the task's constraints on held-out windows. `streams` are needed only if its rules keep state.
Measures constraint_measures(const Candidate& candidate, const FeatureMatrix& matrix, const HeldOut& pooled,
                             const HeldOutStreams* streams);

}  // namespace motesmith
