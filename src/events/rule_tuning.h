#pragma once

#include "events/rule_finding.h"
#include "windowed/training/folds.h"
#include "windowed/training/held_out_streams.h"
#include "windowed/training/timeline.h"

namespace motesmith {

// The rules with their params at their first values, and with any reasoner network untrained.
Postprocessing untuned_rules(const WindowProblem& problem, const Candidate& candidate);

// Fills the holes, tunes the params toward the problem's goal, and trains any network. `trial` has the point,
// and the costs that the goal weighs.
Postprocessing tuned_rules(const WindowProblem& problem, const Candidate& candidate, const Trial& trial,
                           const HeldOutStreams& streams, const Shortlists& shortlists,
                           const std::stop_token& cancel);

}  // namespace motesmith
