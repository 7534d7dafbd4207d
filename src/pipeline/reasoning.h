#pragma once

#include "pipeline/folds.h"
#include "pipeline/rule_finding.h"
#include "pipeline/timeline.h"

namespace motesmith {

// The training streams as the folds' models answered them, each without having learned from it.
struct HeldOutStreams {
  Timeline timeline;
  std::vector<float> outputs;
  std::vector<int> folds;  // of each window
  Table signals;           // that the constraints read, if any
};

// `folds` are of `windows`, and each has a head.
HeldOutStreams held_out_streams(const WindowProblem& problem, const Candidate& candidate,
                                const std::vector<Window>& windows, const std::vector<Fold>& folds,
                                const std::vector<Graph>& heads, FeatureCache& features,
                                const std::stop_token& cancel);

// The steps after a trial's model.
struct FittedReasoning {
  rules::RuleGraphs reasoning;
  std::string text;
  Measures tuned, measures;
  double work = 0;
};

// With its params at their first values, and any network untrained.
FittedReasoning first_reasoning(const WindowProblem& problem, const Candidate& candidate, const Point& point);

// Whether there is anything to fit it to.
bool fits_reasoning(const WindowProblem& problem);

// Fills the holes, tunes the params toward the problem's goal, and trains any network. `trial` has the point,
// and the costs that the goal weighs.
FittedReasoning fit_reasoning(const WindowProblem& problem, const Candidate& candidate, const Trial& trial,
                              const HeldOutStreams& streams, const Shortlists& shortlists,
                              FeatureCache& features, const std::stop_token& cancel);

}  // namespace motesmith
