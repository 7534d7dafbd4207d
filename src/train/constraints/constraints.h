#pragma once

#include "train/constraints/attack.h"
#include "train/constraints/multipliers.h"
#include "train/constraints/violations.h"
#include "train/labelled_rows.h"

namespace motesmith {

// Attacks are dear, and attacking more of a batch gains little.
inline constexpr int kAttackedOneIn = 8;

// Most batches would otherwise have no example of a rare class to rank.
inline constexpr double kRareShare = 0.25;

// What makes attacked examples.
struct AdversarialSource {
  AttackOptions attack_options;
  Graph front_end;  // from readings to the network's input, with a gradient
  std::function<void(int row, Random& random, float* readings)> read;
};

// Further examples, which are drawn at random for each batch.
struct ExamplePool {
  LabelledRows data;
  std::vector<int> rows;
  Origin origin;
  double share;  // as many as this share of the labelled ones
};

// One training's constraints, and the further examples that they speak of. One thread at a time.
class Constraints {
 public:
  // Training shows each example that the gauge speaks of `visits` times.
  void add(const std::string& name, ViolationFunction violation, const EnforcementOptions& enforcement,
           int visits);
  void use(ExamplePool pool);
  // A batch then has attacked copies of some of its labelled examples.
  void use_attacks(AdversarialSource adversary);

  // The trainer calls these: the first once, and the others in this order for each batch.
  void begin(const Learner& learner, int batch_size);
  void add_drawn(std::vector<Example>& batch, Random& random);
  void add_attacked(std::vector<Example>& batch, Random& random);
  void add_extra_gradients(std::span<const Example> batch, std::span<const float> outputs,
                           std::span<float> gradients);
  void advance(double progress);
  bool adds_examples() const { return adversary_ || !pools_.empty(); }

  // Any further training keeps the multipliers as they are. Gives each constraint's mean amount in each
  // round.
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
