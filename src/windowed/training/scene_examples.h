#pragma once

#include "train/trainer.h"
#include "windowed/window_problem.h"

namespace motesmith {

// Makes a sound detector train on a fresh scene for every example. Scenes are mixed as bands, which needs no
// FFT, and those that raise false alarms come up again. It changes nothing for other data, or for features
// that do not start from bands.
void train_on_scenes(const WindowProblem& problem, const Candidate& candidate, bool uses_validation_clips,
                     TrainingOptions& options, const std::stop_token& cancel);

}  // namespace motesmith
