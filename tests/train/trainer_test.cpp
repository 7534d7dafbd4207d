#include <numeric>

#include "base/cancel.h"
#include "compile/passes/optimise.h"
#include "graph/print.h"
#include "graphs.h"
#include "train/freeze.h"
#include "train/pruning.h"
#include "train/quantize/calibration.h"
#include "train/quantize/quantization.h"
#include "train/scaling/scaling.h"
#include "train/solvers/components.h"

namespace motesmith {
namespace {

std::vector<int> rows_from(int first, int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

// Points in the plane, labelled by a rule.
class Points {
 public:
  Points(int count, const std::function<int(float x, float y, int row)>& rule, bool balances = false)
      : values_(noise(2 * count, 1)) {
    for (int row = 0; row < count; ++row)
      labels_.push_back(rule(values_[2 * row], values_[2 * row + 1], row));
    targets_ = class_targets(labels_, rows_from(0, count), 2, 0, balances);
  }
  LabelledRows data() const { return {2, {values_.data()}, 2, targets_.data()}; }

  double recall(const Graph& network, int label) const {
    Interpreter host(compile(network));
    double hits = 0;
    for (size_t row = 0; row < labels_.size(); ++row) {
      host.call(kRunEntry, &values_[2 * row]);
      hits += labels_[row] == label && host.floats()[label] > host.floats()[1 - label];
    }
    return hits / static_cast<double>(std::ranges::count(labels_, label));
  }

 private:
  Floats values_, targets_;
  std::vector<int> labels_;
};

Graph two_layers(int units) {
  const Value x = ops::input("x", floats({2}));
  const Value hidden = ops::dense(x, drawn({2, units}, 1), drawn({units}, 2), true);
  return {{x}, {ops::dense(ops::dropout(hidden, 0.05F, 0), drawn({units, 2}, 3, 0.1), drawn({2}, 4, 0))}};
}

const auto kExclusiveOr = [](float x, float y, int) { return static_cast<int>(x * y > 0); };

TEST(Trainer, LearnsExclusiveOrAndRepeatsExactly) {
  const Points points(600, kExclusiveOr);
  const auto fit = [&](uint64_t seed) {
    return train(two_layers(19), points.data(), rows_from(0, 500),
                 {.epochs = 60, .learning_rate = 0.01F, .learner = {.seed = seed}})
        .network;
  };
  const Graph network = fit(1);
  EXPECT_GT(std::min(points.recall(network, 0), points.recall(network, 1)), 0.95);
  EXPECT_EQ(fingerprint(fit(1)), fingerprint(network));
  EXPECT_NE(fingerprint(fit(2)), fingerprint(network));
}

TEST(Trainer, LearnsFromDrawnExamples) {
  const Points points(600, kExclusiveOr);
  const LabelledRows stored = points.data();
  TrainingOptions options{.epochs = 100, .learning_rate = 0.01F};
  options.draw = [&](Random& random, float* input, float* target) {
    const auto row = static_cast<int>(random.below(500));
    stored.copy_row(row, 0, input);
    std::copy_n(stored.target(row), stored.target_width, target);
  };
  const DrawnRows sample(options, stored.width, stored.target_width, 320);
  const Graph network = train(two_layers(19), sample.data, sample.rows, options).network;
  EXPECT_GT(std::min(points.recall(network, 0), points.recall(network, 1)), 0.9);
}

TEST(Trainer, ClassWeightsRescueARareClass) {
  const auto rare_recall = [](bool balances) {
    const Points points(
        2000, [](float x, float, int row) { return static_cast<int>(x > 1 && row % 4 == 0); }, balances);
    return points.recall(train(two_layers(4), points.data(), rows_from(0, 2000), {}).network, 1);
  };
  EXPECT_LT(rare_recall(false), 0.3);
  EXPECT_GT(rare_recall(true), 0.9);
}

TEST(Trainer, StopsEarlyOnlyWhenTheWatchedLossStalls) {
  const Points random(200, [](float, float, int row) { return row % 2; }), learnable(200, kExclusiveOr);
  const auto epochs = [](const Points& points) {
    return train(two_layers(64), points.data(), rows_from(0, 100), {.epochs = 120}, {rows_from(100, 100)})
        .epochs;
  };
  EXPECT_LT(epochs(random), 80);
  EXPECT_EQ(epochs(learnable), 120);
}

TEST(Trainer, ReportsDivergenceAndCancellation) {
  const Points points(64, kExclusiveOr);
  EXPECT_THROW(train(two_layers(8), points.data(), rows_from(0, 64), {.learning_rate = 1e37F}), Diverged);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(train(two_layers(8), points.data(), rows_from(0, 64), {}, {.cancel = stop.get_token()}),
               Cancelled);
}

TEST(Trainer, EveryScheduleLearnsAndDiffers) {
  const Points points(600, kExclusiveOr);
  std::set<uint64_t> results;
  for (const Schedule schedule :
       {Schedule::trapezoid, Schedule::cosine, Schedule::steps, Schedule::constant}) {
    const Graph network =
        train(two_layers(19), points.data(), rows_from(0, 600), {40, 0.01F, schedule}).network;
    EXPECT_GT(points.recall(network, 0) + points.recall(network, 1), 1.85);
    results.insert(fingerprint(network));
  }
  EXPECT_EQ(results.size(), 4);
}

TEST(Trainer, GivesUpAtTheRungThatFails) {
  const Points points(64, kExclusiveOr);
  int rungs = 0;
  const Trained trained = train(two_layers(8), points.data(), rows_from(0, 64), {.epochs = 20},
                                {.passes_rung = [&](const Graph&) { return ++rungs < 2; }});
  EXPECT_TRUE(trained.is_given_up);
  EXPECT_EQ(trained.epochs, 10);
}

TEST(Settling, FoldedBatchNormEqualsTheWholeDataAsOneBatch) {
  const Points points(96, kExclusiveOr);
  const Value x = ops::input("x", floats({2}));
  const Graph network{
      {x},
      {ops::batch_norm(ops::dense(x, drawn({2, 5}, 1), drawn({5}, 2)), drawn({5}, 3), drawn({5}, 4), true)}};
  Plan plan(network, 96);
  std::copy_n(points.data().row(0), 2 * 96, plan.input(0));
  plan.run(96);
  const Graph folded = frozen(network, points.data(), rows_from(0, 96));
  EXPECT_EQ(folded.outputs[0]->op, &ops::kDense);
  EXPECT_THAT(run_rows(folded, points.data(), rows_from(0, 96)),
              is_close_to(Floats(plan.output(0), plan.output(0) + 5 * 96), 1e-4F));
}

TEST(Pruning, TheCompilerRemovesTheChannelsAndTheRestStillLearn) {
  const Points points(600, kExclusiveOr);
  const Value x = ops::input("x", floats({2})), weights = drawn({2, 32}, 1), bias = drawn({32}, 2);
  const Graph network{
      {x}, {ops::dense(ops::dense(x, weights, bias, true), drawn({32, 2}, 3, 0.1), drawn({2}, 4))}};
  const TrainingOptions options{
      .epochs = 60,
      .learning_rate = 0.01F,
      .learner = {.projection = projection_of({.layers = {{weights, bias}}, .channel_share = 0.5F})}};
  const Graph trained = train(network, points.data(), rows_from(0, 600), options).network;
  const Graph shipped =
      optimise(quantized(trained, points.data(), rows_from(0, 600), options, FineTuning::always).network, {});
  EXPECT_EQ(shipped.outputs[0]->inputs[0]->in(0).channels(), 16);
  EXPECT_GT(std::min(points.recall(shipped, 0), points.recall(shipped, 1)), 0.93);
}

TEST(Quantization, FineTuningMendsWhatRoundingBroke) {
  // The logits are a small difference of two large sums, whose weights 8 bits cannot tell apart.
  const Points points(512, [](float, float y, int) { return static_cast<int>(y > 0); });
  const Value x = ops::input("x", floats({2}));
  const auto layer = [](const Value& in, const Floats& weights, int outs) {
    const Value matrix = ops::parameter("w", Tensor::of(weights, {in->type.count(), outs}));
    return ops::dense(in, matrix, ops::parameter("b", Tensor::of(Floats(outs, 1e-3F))));
  };
  const Graph network{{x}, {layer(layer(x, {1, 1, 0, 0.003F}, 2), {900, -900, -900, 900}, 2)}};
  const auto accuracy = [&](FineTuning tuning) {
    const Graph whole = quantized(network, points.data(), rows_from(0, 512), {300, 0.1F}, tuning).network;
    return (points.recall(whole, 0) + points.recall(whole, 1)) / 2;
  };
  EXPECT_GT(points.recall(network, 1), 0.99);
  EXPECT_LT(accuracy(FineTuning::never), 0.6);
  EXPECT_GT(accuracy(FineTuning::if_hurt), 0.85);
}

TEST(Jitter, FlipsCropsAndMasksOnlyAsAsked) {
  Floats image(4 * 6 * 2), out(image.size());
  std::iota(image.begin(), image.end(), 0.0F);
  Random random(1);
  std::set<float> flipped_corners, shifted_centres;
  for (int round = 0; round < 200; ++round) {
    jitter(image.data(), {4, 6, 2}, {.flip = true}, random, out.data());
    flipped_corners.insert(out[1]);
    jitter(image.data(), {4, 6, 2}, {.shift = 0.25F}, random, out.data());
    shifted_centres.insert(out[(1 * 6 + 2) * 2]);
    jitter(image.data(), {4, 6, 2}, {.cutout = 0.5F}, random, out.data());
    for (size_t i = 0; i < out.size(); ++i)
      EXPECT_THAT(out[i], testing::AnyOf(image[i], i % 2 == 0 ? 23.0F : 24.0F));
  }
  EXPECT_THAT(flipped_corners, testing::ElementsAre(1, 11));
  EXPECT_THAT(shifted_centres, testing::ElementsAre(2, 4, 6, 14, 16, 18, 26, 28, 30));
}

TEST(Components, FindThePlantedDirections) {
  Floats rows = noise(2000 * 6, 3, 0.1);
  const Floats strong = noise(2000, 4, 3), weak = noise(2000, 5);
  for (int row = 0; row < 2000; ++row) {
    rows[6 * row] += 0.6F * strong[row];
    rows[6 * row + 1] += 0.8F * strong[row];
    rows[6 * row + 4] += weak[row];
  }
  const Components found = principal_components(rows, 6, 2);
  EXPECT_NEAR(std::abs(0.6 * found.directions[0] + 0.8 * found.directions[2]), 1, 1e-3);
  EXPECT_NEAR(std::abs(found.directions[4 * 2 + 1]), 1, 1e-3);
  EXPECT_NEAR(found.variances[0], 9, 0.6);
  EXPECT_NEAR(found.total_variance - found.variances[0] - found.variances[1], 0.04, 0.005);
}

TEST(Scaling, SeesOnlyTheGivenRows) {
  const Floats values{1, 7, 3, 7, 1000, -1000};
  const Value x = ops::input("x", floats({2}));
  const Graph scaling{{x}, {fit_scaling(x, {2, {values.data()}}, rows_from(0, 2), OutOfRange::clip)}};
  EXPECT_THAT(outputs_of(scaling, {4, 7}), is_close_to({2, 0}, 1e-5F));
}

}  // namespace
}  // namespace motesmith
