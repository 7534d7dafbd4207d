#pragma once

#include <array>
#include <cmath>
#include <stop_token>

#include "train/augment/jitter.h"
#include "train/checkpoint.h"
#include "train/constraints/constraints.h"

namespace motesmith {

// Every learning rate schedule starts with a short warm-up. `trapezoid` then holds for two thirds of the
// training and falls to zero. `cosine` falls along half a cosine. `steps` drops to a tenth at half way, and
// to a hundredth at three quarters.
enum class Schedule { trapezoid, cosine, steps, constant };

// A network starts from this if it can inherit enough, unless it is pruned or constrained.
struct Parent {
  std::shared_ptr<const Checkpoint> checkpoint;
  // If set, it joins its schedule as far on as the parent had come, but trains for at least the last third.
  bool resumes = false;
};

struct TrainingOptions {
  int epochs = 30;
  float learning_rate = 3e-3F;
  Schedule schedule = Schedule::trapezoid;
  LearnerOptions learner;
  Jitter jitter;
  double row_share = 1;  // Each epoch draws this share of the rows.
  Parent parent;
  float headroom = 1;  // This widens the int8 ranges. See `calibrate`.
  // If set, this generates each example afresh. The rows then only set the length of an epoch, and give the
  // statistics for freezing the network.
  std::function<void(Random& random, float* input, float* target)> draw;
  // If set, this gets the loss of each example of a step, in the order in which they were drawn.
  std::function<void(std::span<const float> losses)> review;
  std::shared_ptr<Constraints> constraints;  // These belong to one training, since it changes them.
};

// This holds a sample of the examples that `options.draw` generates.
struct DrawnRows {
  DrawnRows(const TrainingOptions& options, int width, int target_width, int count);
  DrawnRows(const DrawnRows&) = delete;
  DrawnRows& operator=(const DrawnRows&) = delete;

  std::vector<float> inputs, targets;
  LabelledRows data;
  std::vector<int> rows;
};

// A training may be pruned after these shares of its steps.
inline constexpr std::array kRungs{0.25, 0.5};

struct TrainingHooks {
  // With the trapezoid schedule, the learning rate starts to fall early once these rows' loss stops
  // improving. The result is always the last epoch's, so they decide only how long training takes.
  std::span<const int> watched;
  // This gets the network at each rung, and returns false to stop training there. A head start skips them.
  std::function<bool(const Graph& network)> passes_rung;
  std::stop_token cancel;
  // If the steps would take longer than this, the schedule follows the clock, and so still reaches its end.
  double seconds = INFINITY;
  // After each epoch, `on_epoch` gets the loss on each of these sets of rows.
  std::vector<std::vector<int>> charted;
  std::function<void(const std::vector<double>& losses)> on_epoch;
};

struct Trained {
  Graph network;  // The network is frozen for inference.
  // This is fewer than asked after an early stop, or if time ran out. Asking for this many gives the same
  // schedule.
  int epochs = 0;
  bool is_given_up = false;
  double passes = 0;                     // This training itself used each row this many times.
  double seconds = 0;                    // Its steps took this long.
  std::optional<Checkpoint> checkpoint;  // There is none for a network that could not inherit it.
};

Trained train(const Graph& network, const LabelledRows& data, std::span<const int> rows,
              const TrainingOptions& options, const TrainingHooks& hooks = {});

// Estimates the work of training on one example, in multiply-accumulates or their equivalent in time.
double training_work(const Graph& network);

}  // namespace motesmith
