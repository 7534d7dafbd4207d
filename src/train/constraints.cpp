#include "train/constraints.h"

#include <algorithm>
#include <cmath>

namespace motesmith {

void Constraints::add(const std::string& name, Gauge gauge, const Strictness& strictness, int visits) {
  kept_.push_back({name, std::move(gauge), {strictness, visits}});
}

void Constraints::use(Pool pool) {
  if (!pool.rows.empty()) pools_.push_back(std::move(pool));
}

void Constraints::use_attacks(Sparring sparring) {
  front_end_ = std::make_unique<Plan>(sparring.front_end, 1);
  sparring_ = std::move(sparring);
}

void Constraints::begin(const Learner& learner, int batch_size) {
  if (!sparring_) return;
  slopes_ = learner.plan_of(
      [&](const Graph& network) { return reading_slopes(chain(sparring_->front_end, network)); }, batch_size);
  classes_ = learner.network().outputs[0]->type.count();
}

void Constraints::add_drawn(std::vector<Example>& batch, Random& random) {
  drawn_.clear();
  const auto labelled = static_cast<double>(batch.size());
  for (const auto& [data, rows, origin, share] : pools_) {
    for (auto left = static_cast<int>(std::ceil(share * labelled)); left > 0; --left) {
      const int row = rows[random.below(rows.size())];
      batch.push_back({drawn_.row(data, row, random.below(data.variants.size())),
                       origin == Origin::unlabelled ? nullptr : data.target(row), origin, row,
                       data.context(row)});
    }
  }
}

void Constraints::add_attacked(std::vector<Example>& batch, Random& random) {
  if (sparring_) {
    // The labelled examples come first, in no order.
    const size_t count =
        (std::ranges::count(batch, Origin::labelled, &Example::origin) + kAttackedOneIn - 1) / kAttackedOneIn;
    const size_t samples = sparring_->front_end.inputs[0]->type.count(),
                 width = sparring_->front_end.outputs[0]->type.count();
    std::vector<float> readings(count * samples), targets;
    for (size_t i = 0; i < count; ++i) {
      sparring_->read(batch[i].row, random, &readings[i * samples]);
      targets.insert(targets.end(), batch[i].target, batch[i].target + classes_);
    }
    attack(*slopes_, sparring_->threat, readings, targets, count, random);
    attacked_.resize(count * width);
    for (size_t i = 0; i < count; ++i) {
      std::copy_n(&readings[i * samples], samples, front_end_->input(0));
      front_end_->run(1);
      std::copy_n(front_end_->output(0), width, &attacked_[i * width]);
      batch.push_back({&attacked_[i * width], batch[i].target, Origin::attacked, batch[i].row});
    }
  }
  // Batch normalisation must not tell the origins apart.
  random.shuffle(batch);
}

void Constraints::steer(std::span<const Example> batch, std::span<const float> outputs,
                        std::span<float> slopes) {
  const size_t width = outputs.size() / batch.size();
  std::vector<Answered> answers;
  answers.reserve(batch.size());
  for (size_t i = 0; i < batch.size(); ++i)
    answers.push_back({batch[i], outputs.subspan(i * width, width), slopes.subspan(i * width, width)});
  for (Kept& kept : kept_) {
    kept.gauge(answers, [&](const Example& example, double amount) {
      const int key = example.origin == Origin::unlabelled ? -1 - example.row : example.row;
      return kept.multipliers.weigh(key, amount) *
             (example.origin == Origin::attacked ? float{kAttackedOneIn} : 1.0F);
    });
  }
}

void Constraints::advance(double progress) {
  for (Kept& kept : kept_) kept.multipliers.advance(progress);
}

std::map<std::string, std::vector<double>> Constraints::conclude() {
  std::map<std::string, std::vector<double>> histories;
  for (Kept& kept : kept_) {
    kept.multipliers.hold();
    histories[kept.name] = kept.multipliers.history();
  }
  return histories;
}

}  // namespace motesmith
