#pragma once

#include "train/constraints/attack.h"
#include "train/constraints/multipliers.h"
#include "train/constraints/violations.h"
#include "train/labelled_rows.h"

namespace motesmith {

// One example in this many is attacked. Attacks are expensive, and attacking more of a batch gains little.
inline constexpr int kAttackedOneIn = 8;

// Rare classes add this share of further examples. Most batches would otherwise have none of them to rank.
inline constexpr double kRareShare = 0.25;

// This holds what is needed to make adversarial examples.
struct AdversarialSource {
  AttackOptions attack_options;
  Graph front_end;  // This differentiable graph maps readings to the network's input.
  std::function<void(int row, Random& random, float* readings)> read;
};

// A pool has further examples, which are drawn at random for each batch.
struct ExamplePool {
  LabelledRows data;
  std::vector<int> rows;
  Origin origin;
  double share;  // The pool adds this many examples for each labelled one in a batch.
};

// This holds the constraints of one training, and the further examples that they apply to. It is not
// thread-safe.
class Constraints {
 public:
  // Adds a constraint. Training shows each example that it applies to `visits` times.
  void add(const std::string& name, ViolationFunction violation, const EnforcementOptions& enforcement,
           int visits);
  void use(ExamplePool pool);
  // Adds to each batch adversarial copies of some of its labelled examples.
  void use_attacks(AdversarialSource adversary);

  // The trainer calls `begin` once, and then the others in this order for each batch.
  void begin(const Learner& learner, int batch_size);
  void add_drawn(std::vector<Example>& batch, Random& random);
  void add_attacked(std::vector<Example>& batch, Random& random);
  void add_extra_gradients(std::span<const Example> batch, std::span<const float> outputs,
                           std::span<float> gradients);
  void advance(double progress);
  bool adds_examples() const { return adversary_ || !pools_.empty(); }

  // Freezes the multipliers for any further training. Returns each constraint's mean violation in each round.
  std::map<std::string, std::vector<double>> finish();

 private:
  struct Constraint {
    std::string name;
    ViolationFunction violation;
    Multipliers multipliers;
  };

  std::vector<Constraint> constraints_;
  std::vector<ExamplePool> pools_;
  std::optional<AdversarialSource> adversary_;
  std::unique_ptr<Plan> gradients_;
  std::unique_ptr<Plan> front_end_;
  RowBuffer drawn_;
  std::vector<float> attacked_;
  int classes_ = 0;
};

}  // namespace motesmith
