#include "train/constraints/constraints.h"

#include <numeric>

#include "graphs.h"
#include "ops/rules/symbolic.h"

namespace motesmith {
namespace {

constexpr int kClasses = 3, kBatch = 12;

// Labels go round the classes, and the last third has none.
class ViolationBatch {
 public:
  ViolationBatch() : targets_(kBatch * kClasses) {
    for (int i = 0; i < kBatch; ++i) {
      targets_[i * kClasses + i % kClasses] = 1;
      examples_.push_back(i < 8 ? Example{nullptr, &targets_[i * kClasses], Origin::labelled, i}
                                : Example{nullptr, nullptr, Origin::unlabelled, i});
    }
  }

  // By row, with every weight 1.
  std::map<int, double> amounts(const ViolationFunction& violation, const Floats& logits,
                                Floats& gradients) const {
    std::vector<ExampleOutput> batch;
    for (size_t i = 0; i < examples_.size(); ++i)
      batch.push_back({examples_[i], std::span(logits).subspan(i * kClasses, kClasses),
                       std::span(gradients).subspan(i * kClasses, kClasses)});
    std::map<int, double> found;
    violation(batch, [&](const Example& example, double amount) {
      found[example.row] = amount;
      return 1.0F;
    });
    return found;
  }

 private:
  Floats targets_;
  std::vector<Example> examples_;
};

void expect_violation(const ViolationFunction& violation,
                      const std::function<double(const Floats&, int row)>& amount_of,
                      const std::vector<int>& rows, double gain = 1) {
  Floats logits = noise(kBatch * kClasses, 1);
  for (float& logit : logits) logit -= 1;  // below the energies at which acceptance's slope has a floor
  Floats gradients(logits.size());
  const std::map<int, double> amounts = ViolationBatch().amounts(violation, logits, gradients);
  ASSERT_EQ(amounts.size(), rows.size());
  for (const int row : rows) EXPECT_NEAR(amounts.at(row), amount_of(logits, row), 1e-5);
  for (size_t i = 0; i < logits.size(); ++i) {
    Floats above = logits, below = logits;
    above[i] += 1e-3F;
    below[i] -= 1e-3F;
    double change = 0;
    for (const int row : rows) change += amount_of(above, row) - amount_of(below, row);
    EXPECT_NEAR(gradients[i], gain * change / 2e-3, 2e-3) << i;
  }
}

double exponentials(const Floats& logits, int row) {
  double sum = 0;
  for (int i = 0; i < kClasses; ++i) sum += std::exp(static_cast<double>(logits[row * kClasses + i]));
  return sum;
}

double chance_of(const Floats& logits, int row, int label) {
  return std::exp(static_cast<double>(logits[row * kClasses + label])) / exponentials(logits, row);
}

TEST(Violations, MisrankingIsTheMeanHingeOverAnExamplesPairs) {
  const auto hinge = [](const Floats& logits, int row) {
    const int label = row % kClasses;
    const auto odds = [&](int some) { return -std::log(1 / chance_of(logits, some, label) - 1); };
    double sum = 0;
    for (int other = 0; other < 8; ++other)
      sum += other % kClasses == label ? 0 : std::max(0.0, 1 - odds(row) + odds(other));
    return sum / 5;
  };
  expect_violation(ranking_violation({1}, 1), hinge, {1, 4, 7}, 8.0 / 3);
  expect_violation(ranking_violation({0, 1}, 1), hinge, {0, 1, 3, 4, 6, 7}, 8.0 / 3);
}

TEST(Violations, AcceptancePullsOnAnUnlabelledExampleOfAnyEnergy) {
  Floats logits = noise(kBatch * kClasses, 1), gradients(logits.size());
  logits.back() = 40;
  ViolationBatch().amounts(energy_score_violation(Origin::unlabelled), logits, gradients);
  EXPECT_NEAR(gradients.back(), 0.1, 1e-6);
}

TEST(Violations, AcceptanceAndMistakesFollowTheirFormulas) {
  const std::vector<int> labelled{0, 1, 2, 3, 4, 5, 6, 7};
  const auto refusal = [](const Floats& logits, int row) { return 1 / (1 + exponentials(logits, row)); };
  expect_violation(energy_score_violation(Origin::labelled), refusal, labelled);
  expect_violation(energy_score_violation(Origin::unlabelled),
                   [&](const Floats& logits, int row) { return 1 - refusal(logits, row); }, {8, 9, 10, 11});
  expect_violation(
      cross_entropy_violation(Origin::labelled),
      [](const Floats& logits, int row) { return -std::log(chance_of(logits, row, row % kClasses)); },
      labelled);
}

TEST(Violations, AShortfallIsHowFarAMarginIsBelowZero) {
  const Value x = ops::input("x", floats({kClasses}));
  const Graph margin{{x}, {total_of(ops::multiply(x, ops::absolute(x)))}};
  std::vector<int> rows(kBatch);
  std::iota(rows.begin(), rows.end(), 0);
  expect_violation(
      margin_violation(margin, 100),
      [](const Floats& logits, int row) {
        double sum = 0;
        for (const double value : std::span(logits).subspan(row * kClasses, kClasses))
          sum += value * std::abs(value);
        return std::max(-sum, 0.0);
      },
      rows);
}

// Descends (x - 3)^2 / 2 from 0, where the amount is x - 1 if that is positive. Gives the last x.
double frozen_under(const EnforcementOptions& strictness) {
  constexpr int kEpochs = 100, kSteps = 20'000;
  Multipliers multipliers(strictness, kEpochs);
  double x = 0;
  for (int step = 1; step <= kSteps; ++step) {
    const double weight = multipliers.weigh(step % (kSteps / kEpochs), std::max(x - 1, 0.0));
    x -= 0.005 * (x - 3 + (x > 1 ? weight : 0));
    multipliers.advance(static_cast<double>(step) / kSteps);
  }
  EXPECT_EQ(multipliers.history().size(), Multipliers::kRounds);
  return x;
}

TEST(Multipliers, APenaltyLeavesAnExcessThatMultipliersRemove) {
  EXPECT_NEAR(frozen_under({Enforcement::penalty, 0.5}), 2.5, 0.01);
  EXPECT_NEAR(frozen_under({Enforcement::penalty, 0.5, 0.5}), 2.5, 0.01);
  for (const Enforcement method : {Enforcement::lagrange, Enforcement::augmented}) {
    EXPECT_NEAR(frozen_under({method, 1}), 1, 0.02);
    EXPECT_NEAR(frozen_under({method, 1, 0.5}), 1.5, 0.02);
    EXPECT_NEAR(frozen_under({method, 1, 5}), 3, 0.01);
  }
}

TEST(Attack, FindsTheWorstCornerForALinearClassifier) {
  constexpr int kExamples = 5;
  const Value x = ops::input("x", floats({4, 2})), weights = drawn({8, 2}, 1);
  const Graph classifier{{x}, {ops::dense(ops::reshape(x, {8}), weights, drawn({2}, 2), false)}};
  const Floats clean = noise(8 * kExamples, 3), targets{1, 0, 0, 1, 1, 0, 0, 1, 1, 0}, bounds{0.1F, 0.5F};
  for (const int steps : {0, 2, 10}) {
    Floats moved = clean;
    Plan gradients(input_gradient_graph(classifier), 2);
    Random random(0);
    attack(gradients, {bounds, steps}, moved, targets, kExamples, random);
    for (size_t i = 0; i < moved.size(); ++i) {
      const auto pair = weights->data->values<float>().subspan(i % 8 * 2, 2);
      const float toward_wrong = i / 8 % 2 == 0 ? pair[1] - pair[0] : pair[0] - pair[1];
      EXPECT_NEAR(moved[i] - clean[i], std::copysign(bounds[i % 2], toward_wrong), 1e-6) << steps;
    }
  }
}

}  // namespace
}  // namespace motesmith
