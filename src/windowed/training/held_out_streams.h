#pragma once

#include "windowed/training/folds.h"
#include "windowed/training/timeline.h"

namespace motesmith {

// The training streams as the folds' models answered them, each without having learned from it.
struct HeldOutStreams {
  Timeline timeline;
  std::vector<float> outputs;
  std::vector<int> folds;  // of each window
  Table signals;           // that the constraints read, if any
};

// `folds` are of `windows`, and each has a model.
HeldOutStreams held_out_streams(const WindowProblem& problem, const Candidate& candidate,
                                const std::vector<Window>& windows, const std::vector<Fold>& folds,
                                const std::vector<Graph>& models, const std::stop_token& cancel);

}  // namespace motesmith
