#pragma once

#include "train/attack.h"
#include "train/gauges.h"
#include "train/multipliers.h"
#include "train/rows.h"

namespace motesmith {

// Attacks are dear, and attacking more of a batch gains little.
inline constexpr int kAttackedOneIn = 8;

// Most batches would otherwise have no example of a rare class to rank.
inline constexpr double kRareShare = 0.25;

// What makes attacked examples.
struct Sparring {
  Threat threat;
  Graph front_end;  // from readings to the network's input, with a gradient
  std::function<void(int row, Random& random, float* readings)> read;
};

// Further examples, which are drawn at random for each batch.
struct Pool {
  LabelledRows data;
  std::vector<int> rows;
  Origin origin;
  double share;  // as many as this share of the labelled ones
};

// One training's constraints, and the further examples that they speak of. One thread at a time.
class Constraints {
 public:
  // Training shows each example that the gauge speaks of `visits` times.
  void add(const std::string& name, Gauge gauge, const Strictness& strictness, int visits);
  void use(Pool pool);
  // A batch then has attacked copies of some of its labelled examples.
  void use_attacks(Sparring sparring);

  // The trainer calls these: the first once, and the others in this order for each batch.
  void begin(const Learner& learner, int batch_size);
  void add_drawn(std::vector<Example>& batch, Random& random);
  void add_attacked(std::vector<Example>& batch, Random& random);
  void steer(std::span<const Example> batch, std::span<const float> outputs, std::span<float> slopes);
  void advance(double progress);
  bool adds_examples() const { return sparring_ || !pools_.empty(); }

  // Any further training keeps the multipliers as they are. Gives each constraint's mean amount in each
  // round.
  std::map<std::string, std::vector<double>> conclude();

 private:
  struct Kept {
    std::string name;
    Gauge gauge;
    Multipliers multipliers;
  };

  std::vector<Kept> kept_;
  std::vector<Pool> pools_;
  std::optional<Sparring> sparring_;
  std::unique_ptr<Plan> slopes_;
  std::unique_ptr<Plan> front_end_;
  RowBuffer drawn_;
  std::vector<float> attacked_;
  int classes_ = 0;
};

}  // namespace motesmith
