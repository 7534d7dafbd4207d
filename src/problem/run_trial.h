#pragma once

#include "trials/job_queue.h"
#include "events/rule_finding.h"
#include "windowed/constraints/held_out.h"
#include "target/device.h"

namespace motesmith {

// What trials share. It changes only the time that they take.
struct Workshop {
  Workshop(const WindowProblem& problem, Device* given)
      : features(problem), shortlists(find_rules(problem, features)), device(given) {}

  FeatureCache features;
  Shortlists shortlists;
  Device* device;
  JobQueue chores;
};

// The point's candidate, with the seed that its trial gives it.
Candidate candidate_for(const WindowProblem& problem, const Point& point);

// Its rules or its filter, if it has any, before they are tuned.
std::optional<Postprocessing> starting_reasoning(const WindowProblem& problem, const Candidate& candidate,
                                                  const Point& point);
// With any threshold set by what the folds have seen.
Program trial_program(const Candidate& candidate, FittedModel head, const HeldOut& seen,
                      const std::optional<Postprocessing>& reasoning);

// Whether the untrained program is within the limits.
bool fits_untrained(const WindowProblem& problem, const Point& point, Workshop& workshop);

// Measures the untrained program, validates it fold by fold, refits it on all the training windows, and
// measures that. A bad candidate is a result; a broken tool, or `cancel`, throws.
Evaluation evaluate(const WindowProblem& problem, const TrialSpec& spec, Workshop& workshop,
                    const std::stop_token& cancel);

}  // namespace motesmith
