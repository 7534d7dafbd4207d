#pragma once

#include "study/records.h"

namespace motesmith {

// The score that an expensive trial must reach at one rung of its first fit, or be pruned.
struct PruningThreshold {
  double score = 0;
  double median_gain = 0;  // from this rung to the end; it projects a pruned trial's score
};

// A complete trial that may join an ensemble.
struct Member {
  Trial trial;
  Artifact artifact;
};

// With the problem, all that a trial's result depends on.
struct TrialSpec {
  Point point;
  // Complete trials. The candidate stops once it is clearly behind one that is about as quick, or quicker.
  std::vector<Trial> incumbents;
  std::vector<PruningThreshold> pruning_thresholds;  // for the first rungs
  // The most work that all its fits together may take. The epochs are cut to keep within it, unless the task
  // sets them.
  double work_limit = 0;
  std::optional<int> extends;  // the trial that this final repeats; a final trains for all its epochs
  Reason reason;
  // One for each fit of its parent, which is the trial that it extends or else the most similar leader.
  std::vector<Bytes> checkpoints;
  int cores = 1;  // that its fits can count on
  // In a search that only the clock ends, its training is hurried so as to end within this time.
  std::optional<double> seconds;
  std::vector<Member> members;  // If there are any, the trial trains nothing, and averages their outputs.
};

// How long a trial's steps took. The scheduler plans finals and the end of the search by them, and they are
// not part of the result.
struct TrialTimings {
  int fits = 0;
  double epoch_s = 0;         // of the first fit, on all its rows
  double passes = 0;          // that a final need not repeat
  double fit_overhead_s = 0;  // to scale, quantise and score one fit
  double other_s = 0;
  double measuring_s = 1;  // to build and run the trained program; a cautious guess where it was not timed
  double window_s = 0;     // of that program on the host; 0 where it was not timed
};

// A refit that goes on from a fold takes about this share of the time of one that starts afresh.
inline constexpr double kResumedRefitShare = 0.4;

// True if the last round of the folds leaves a core free for the refit.
inline bool has_core_for_refit(int folds, int cores) { return folds % cores != 0; }

struct Evaluation {
  Trial trial;  // not yet numbered
  std::optional<Artifact> artifact;
  TrialTimings timings;
  std::vector<Bytes> checkpoints;  // one for each fit, or none
};

}  // namespace motesmith
