#include "train/constraints/constraints.h"

#include <algorithm>
#include <cmath>

namespace motesmith {

void Constraints::add(const std::string& name, ViolationFunction violation,
                      const EnforcementOptions& enforcement, int visits) {
  constraints_.push_back({name, std::move(violation), {enforcement, visits}});
}

void Constraints::use(ExamplePool pool) {
  if (!pool.rows.empty()) pools_.push_back(std::move(pool));
}

void Constraints::use_attacks(AdversarialSource adversary) {
  front_end_ = std::make_unique<Plan>(adversary.front_end, 1);
  adversary_ = std::move(adversary);
}

void Constraints::begin(const Learner& learner, int batch_size) {
  if (!adversary_) return;
  gradients_ = learner.plan_of(
      [&](const Graph& network) { return input_gradient_graph(chain(adversary_->front_end, network)); },
      batch_size);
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
  if (adversary_) {
    // The labelled examples come first, in random order.
    const size_t count =
        (std::ranges::count(batch, Origin::labelled, &Example::origin) + kAttackedOneIn - 1) / kAttackedOneIn;
    const size_t samples = adversary_->front_end.inputs[0]->type.count(),
                 width = adversary_->front_end.outputs[0]->type.count();
    std::vector<float> readings(count * samples), targets;
    for (size_t i = 0; i < count; ++i) {
      adversary_->read(batch[i].row, random, &readings[i * samples]);
      targets.insert(targets.end(), batch[i].target, batch[i].target + classes_);
    }
    attack(*gradients_, adversary_->attack_options, readings, targets, count, random);
    attacked_.resize(count * width);
    for (size_t i = 0; i < count; ++i) {
      std::copy_n(&readings[i * samples], samples, front_end_->input(0));
      front_end_->run(1);
      std::copy_n(front_end_->output(0), width, &attacked_[i * width]);
      batch.push_back({&attacked_[i * width], batch[i].target, Origin::attacked, batch[i].row});
    }
  }
  // The batch is shuffled, so that batch normalisation cannot tell the kinds of example apart.
  random.shuffle(batch);
}

void Constraints::add_extra_gradients(std::span<const Example> batch, std::span<const float> outputs,
                                      std::span<float> gradients) {
  const size_t width = outputs.size() / batch.size();
  std::vector<ExampleOutput> answers;
  answers.reserve(batch.size());
  for (size_t i = 0; i < batch.size(); ++i)
    answers.push_back({batch[i], outputs.subspan(i * width, width), gradients.subspan(i * width, width)});
  for (Constraint& kept : constraints_) {
    kept.violation(answers, [&](const Example& example, double amount) {
      const int key = example.origin == Origin::unlabelled ? -1 - example.row : example.row;
      return kept.multipliers.weigh(key, amount) *
             (example.origin == Origin::attacked ? float{kAttackedOneIn} : 1.0F);
    });
  }
}

void Constraints::advance(double progress) {
  for (Constraint& kept : constraints_) kept.multipliers.advance(progress);
}

std::map<std::string, std::vector<double>> Constraints::finish() {
  std::map<std::string, std::vector<double>> histories;
  for (Constraint& kept : constraints_) {
    kept.multipliers.hold();
    histories[kept.name] = kept.multipliers.history();
  }
  return histories;
}

}  // namespace motesmith
