#include "train/checkpoint.h"

#include <numeric>

#include "graph/print.h"
#include "graphs.h"
#include "train/trainer.h"

namespace motesmith {
namespace {

constexpr int kSignalRows = 12;

// A layer's weights are named after its place, and drawn from the seed.
Graph convolutions(int layers, int filters, int taps, uint64_t seed) {
  const auto weights = [&](const std::string& name, const Shape& shape, double deviation) {
    return ops::parameter(name, *drawn(shape, ++seed, deviation)->data);
  };
  const Value x = ops::input("x", floats({kSignalRows, 2}));
  Value hidden = x;
  for (int layer = 0; layer < layers; ++layer) {
    const std::string name = "conv" + std::to_string(layer);
    hidden =
        ops::conv(hidden, weights(name, {taps, hidden->type.channels(), filters}, 0.3),
                  weights(name + "_bias", {filters}, 0), {{.before = taps / 2, .after = taps / 2}}, true);
  }
  return {{x},
          {ops::dense(ops::mean(hidden), weights("last", {filters, 2}, 0.3), weights("last_bias", {2}, 0))}};
}

// The loss is the distance from the parent's outputs.
std::optional<HeadStart> heir_of(const Graph& parent, const Graph& child) {
  const Floats signal = noise(2 * kSignalRows, 1), expected = outputs_of(parent, signal);
  return inherit(child, {.parameters = named_parameters(parent), .passes = 1}, [&](const Graph& graph) {
    const Floats found = outputs_of(graph, signal);
    return std::hypot(found[0] - expected[0], found[1] - expected[1]);
  });
}

TEST(Checkpoint, AWiderLongerOrDeeperChildComputesWhatItsParentDid) {
  const Graph parent = convolutions(2, 5, 3, 0);
  const Floats signal = noise(2 * kSignalRows, 2);
  for (const Graph& child : {convolutions(2, 9, 3, 50), convolutions(2, 5, 7, 50), convolutions(3, 5, 3, 50),
                             convolutions(3, 8, 5, 50)}) {
    const std::optional<HeadStart> heir = heir_of(parent, child);
    ASSERT_TRUE(heir);
    EXPECT_NEAR(heir->kept, 1, 1e-4);
    EXPECT_THAT(outputs_of(heir->network, signal), is_close_to(outputs_of(parent, signal), 1e-5F));
  }
}

TEST(Checkpoint, AChildThatIsNoBetterForItStartsAfresh) {
  const Checkpoint parent{.parameters = named_parameters(convolutions(2, 5, 3, 0)), .loss = 0.1, .passes = 1};
  EXPECT_FALSE(inherit(convolutions(2, 2, 3, 50), parent, [](const Graph&) { return 0.7; }));
}

TEST(Checkpoint, SurvivesSavingAndIsIgnoredIfCutShort) {
  const Checkpoint saved{named_parameters(convolutions(1, 3, 3, 0)), 0.25, 7, UINT64_MAX};
  const Bytes bytes = save_checkpoint(saved);
  const std::optional<Checkpoint> loaded = load_checkpoint(bytes);
  ASSERT_TRUE(loaded);
  EXPECT_EQ(loaded->parameters.at("last#0").bytes, saved.parameters.at("last#0").bytes);
  EXPECT_EQ(std::tuple(loaded->loss, loaded->passes, loaded->rows_hash), std::tuple(0.25, 7.0, UINT64_MAX));
  for (auto end = bytes.begin(); end != bytes.end(); ++end)
    EXPECT_FALSE(load_checkpoint({bytes.begin(), end}));
}

// The label says which channel has the larger mean.
class ResumedTraining : public testing::Test {
 protected:
  ResumedTraining() {
    std::iota(rows_.begin(), rows_.end(), 0);
    for (const int row : rows_) {
      const int label = row % 2;
      for (int i = label; i < 2 * kSignalRows; i += 2) signals_[row * 2 * kSignalRows + i] += 0.5F;
      targets_[2 * row + label] = 1;
    }
  }

  Trained trained(const TrainingOptions& options, const TrainingHooks& hooks = {}) const {
    return train(convolutions(2, 5, 3, 0), {2 * kSignalRows, {signals_.data()}, 2, targets_.data()}, rows_,
                 options, hooks);
  }

  std::vector<int> rows_ = std::vector<int>(256);
  Floats signals_ = noise(256 * 2 * kSignalRows, 1), targets_ = Floats(512);
};

TEST_F(ResumedTraining, SkipsThePassesThatItsParentMade) {
  const auto parent = std::make_shared<Checkpoint>(trained({.epochs = 12}).checkpoint.value());
  const Trained longer = trained({.epochs = 30, .parent = {parent, true}});
  EXPECT_NEAR(longer.passes, 18, 0.2);
  EXPECT_NEAR(longer.checkpoint.value().passes, 30, 0.2);
  EXPECT_LT(longer.checkpoint.value().loss, parent->loss);
  EXPECT_NEAR(trained({.epochs = 12, .parent = {parent, true}}).passes, 4, 0.2);
  EXPECT_NEAR(trained({.epochs = 12, .parent = {parent, false}}).checkpoint.value().passes, 24, 0.2);
}

TEST_F(ResumedTraining, DrawsItsShareOfTheRowsAndEndsWhenTimeIsUp) {
  EXPECT_EQ(trained({.epochs = 8, .row_share = 0.25}).passes, 2);
  const Trained hurried = trained({.epochs = 1000}, {.seconds = 1e-12});
  EXPECT_EQ(hurried.epochs, 1);
  EXPECT_LT(hurried.passes, 1);
}

}  // namespace
}  // namespace motesmith
