#pragma once

#include <array>
#include <stop_token>

#include "train/augment/jitter.h"
#include "train/constraints/constraints.h"

namespace motesmith {

// After a short warm-up: held for two thirds and then falling to zero; half a cosine; a tenth from half way
// and a hundredth from three quarters; or held throughout.
enum class Schedule { trapezoid, cosine, steps, constant };

struct TrainingOptions {
  int epochs = 30;
  float learning_rate = 3e-3F;
  Schedule schedule = Schedule::trapezoid;
  LearnerOptions learner;
  Jitter jitter;
  float headroom = 1;  // of the int8 ranges; see `calibrate`
  // If set, it makes each example afresh. The rows then only size an epoch, and settle the network.
  std::function<void(Random& random, float* input, float* target)> draw;
  std::shared_ptr<Constraints> constraints;  // of one fit, since training changes them
};

// Some of the examples that `options.draw` makes.
struct DrawnRows {
  DrawnRows(const TrainingOptions& options, int width, int target_width, int count);
  DrawnRows(const DrawnRows&) = delete;
  DrawnRows& operator=(const DrawnRows&) = delete;

  std::vector<float> inputs, targets;
  LabelledRows data;
  std::vector<int> rows;
};

// The shares of its steps after which a training may be given up.
inline constexpr std::array kRungs{0.25, 0.5};

struct TrainingHooks {
  // Under the trapezoid, the fall starts early once these rows' loss stops improving. The result is always
  // the last epoch's, so they decide only how long training takes.
  std::span<const int> watched;
  // Gets the network at each rung, and returns false to end there.
  std::function<bool(const Graph& network)> passes_rung;
  std::stop_token cancel;
  // Gets the loss on each of these sets of rows, after each epoch.
  std::vector<std::vector<int>> charted;
  std::function<void(const std::vector<double>& losses)> on_epoch;
};

struct Trained {
  Graph network;   // settled
  int epochs = 0;  // fewer than asked after an early stop; asking for this many gives the same schedule
  bool is_given_up = false;
};

Trained train(const Graph& network, const LabelledRows& data, std::span<const int> rows,
              const TrainingOptions& options, const TrainingHooks& hooks = {});

// Of training on one example, in multiply-accumulates or their like in time.
double training_work(const Graph& network);

}  // namespace motesmith
