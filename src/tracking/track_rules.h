#pragma once

#include "rules/translation.h"
#include "task/task.h"
#include "tracking/clips.h"

namespace motesmith {

// A task's rules over the tracks, which count objects in zones and across lines. There may be none.
class TrackRules {
 public:
  // Throws an InputError at the first mistake in them.
  TrackRules(const RuleSettings& settings, const TrackingData& data);

  // Makes the rules' outputs follow the reports in each result.
  Program added_to(Program program) const;
  // Returns ClipResults::rules for a tracker that reports just the true boxes.
  std::vector<std::vector<float>> on_truth(const Clip& clip) const;

 private:
  Graph graph_for(int tracks) const;

  rules::Script script_;
  rules::Vocabulary vocabulary_;
};

}  // namespace motesmith
