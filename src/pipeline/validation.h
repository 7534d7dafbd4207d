#pragma once

#include "pipeline/fitting.h"
#include "pipeline/reasoning.h"
#include "pipeline/robustness.h"

namespace motesmith {

// What one fold's head shows on the windows that it did not learn from.
struct HeldOut {
  Outcomes outcomes;
  std::vector<int> rows;
  Outcomes energies;  // only where the threshold is on them
  std::vector<float> unlabelled_energies;
  std::vector<Duel> duels;

  void append(const HeldOut& more);
};

HeldOut hold_out(const Candidate& candidate, const Material& material, const Fold& fold, const Head& head,
                 const std::stop_token& cancel);

// Before any window is scored, any threshold costs the same.
float level_of(const Decision& decision, const HeldOut& pooled);

// For the task's constraints. `streams` are needed only if its rules keep state.
Measures constraint_measures(const Candidate& candidate, const Material& material, const HeldOut& pooled,
                             const HeldOutStreams* streams);

}  // namespace motesmith
