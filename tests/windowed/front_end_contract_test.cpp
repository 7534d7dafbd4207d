#include <gmock/gmock.h>

#include "compile/interpreter.h"
#include "graph/print.h"
#include "graphs.h"
#include "ops/signal/signal_ops.h"
#include "search/axis.h"
#include "windowed/front_ends/front_end.h"
#include "windowed/front_ends/program_input.h"

namespace motesmith {
namespace {

// Every registered front end runs these tests, on two channels of simulated readings.
class FrontEndContract : public testing::TestWithParam<std::pair<const Medium, FrontEndFactory>> {
 protected:
  static constexpr int kRows = 64;

  FrontEndContract() {
    data_.recordings = {{.samples = noise(8 * kRows, 0)}};
    data_.segments = {{.rows = 4 * kRows, .label = 0}};
    front_end_ = GetParam().second({}, data_, Arithmetic::floating);
    for (const Setting& setting : front_end_->settings(kRows)) {
      // Every form that a task may ask for, and not only those that are searched.
      const bool is_form = setting.parameter.name == "model.input";
      space_.parameters.push_back(is_form ? Parameter{setting.parameter.name, setting.allowed}
                                          : setting.parameter);
    }
  }

  std::vector<Point> points() const {
    std::vector<Point> all(24);
    Random random(1);
    for (Point& point : all) (point = space_.sample(random))["features.mean"] = true;
    return all;
  }

  // Whole numbers from 0 to 200 are valid readings of every medium. Where there are counts, these are counts.
  Floats readings(uint64_t seed) const {
    Floats values(2 * kRows);
    Random random(seed);
    const std::vector<float>& scales = front_end_->channels.count_scales;
    for (float& value : values)
      value = static_cast<float>(random.below(201)) * (scales.empty() ? 1 : scales[0]);
    return values;
  }

  Floats features_of(const Graph& graph, const Floats& values) const {
    Interpreter host(compile(graph));
    host.call(kRunEntry, front_end_input(values, data_.medium, front_end_->channels.count_scales).data());
    return {host.floats().begin(), host.floats().end()};
  }

  Dataset data_{.medium = GetParam().first, .image_width = 8, .channels = {"a", "b"}, .rate_hz = 2000};
  std::unique_ptr<FrontEnd> front_end_;
  Space space_;
};

TEST_P(FrontEndContract, EveryPointGivesFiniteFeaturesThatFollowTheWindow) {
  for (const Point& point : points()) {
    const Graph graph = front_end_->build(point, kRows);
    ASSERT_EQ(graph.inputs.at(0)->type, front_end_->window(kRows)->type);
    const Floats features = features_of(graph, readings(1));
    EXPECT_TRUE(std::ranges::all_of(features, [](float value) { return std::isfinite(value); }));
    EXPECT_NE(features, features_of(graph, readings(2)));
  }
}

TEST_P(FrontEndContract, FixedPointFiltersAndSpectrogramsFollowTheFloatOnes) {
  Task task;
  task.fixed_point = false;
  // The second channel has a large offset, which a spectrogram must subtract.
  for (size_t i = 1; i < data_.recordings[0].samples.size(); i += 2) data_.recordings[0].samples[i] += 100;
  const auto floating = GetParam().second(task, data_, Arithmetic::floating);
  const auto fixed = GetParam().second({}, data_, Arithmetic::fixed);
  for (Point point : points()) {
    point["features.normalize"] = "none";
    const std::string& input = word_at(point, "model.input");
    if (input == "features" || input == "bands" || (input == "raw" && data_.medium != Medium::signal))
      continue;
    Floats expected = features_of(floating->build(point, kRows), readings(1));
    Floats actual = features_of(fixed->build(point, kRows), readings(1));
    if (input == "spectrogram" || input == "log_mel") {
      for (float& value : expected) value /= ops::kLogBandStep;
      // A low pass leaves bands so faint that they lie in the rounding noise, 65 dB below the loudest.
      const float noise_level = std::ranges::max(expected) - 15 / ops::kLogBandStep;
      for (Floats* values : {&expected, &actual}) {
        for (float& value : *values) value = std::max(value, noise_level);
      }
    }
    EXPECT_THAT(actual, is_close_to(expected, input == "spectrogram" ? 0.05F : 0.003F)) << input;
  }
}

// The feature cache tells graphs apart by their fingerprints.
TEST_P(FrontEndContract, APointAlwaysGivesTheSameGraph) {
  for (const Point& point : points())
    EXPECT_EQ(fingerprint(front_end_->build(point, kRows)), fingerprint(front_end_->build(point, kRows)));
}

TEST_P(FrontEndContract, TheDifferentiableFormOfRawInputGivesTheSameValues) {
  const Point point{{"model.input", std::string("raw")}};
  EXPECT_THAT(outputs_of(front_end_->build_differentiable(point, kRows), readings(3)),
              testing::Pointwise(testing::FloatNear(1e-4F),
                                 features_of(front_end_->build(point, kRows), readings(3))));
}

TEST_P(FrontEndContract, ItsStartsAndItsDefaultUseItsOwnInputs) {
  Starts starts({{"training.epochs", int64_t{10}}});
  front_end_->add_starts(starts);
  const Axis inputs(space_.parameters.at(0).domain);
  EXPECT_TRUE(inputs.has(std::string(front_end_->traits.default_input)));
  const Space backbones{{backbone_settings(data_.medium, TargetType::classes).at(0).parameter}};
  const std::vector<Point> points = std::move(starts).within(backbones, front_end_->traits.default_input);
  ASSERT_FALSE(points.empty());
  for (const Point& point : points) EXPECT_TRUE(inputs.has(point.at("model.input")));
}

TEST_P(FrontEndContract, ItAugmentsExactlyWhereItOffersTo) {
  TrainingConfig training;
  front_end_->set_augmentation(true, training);
  EXPECT_EQ(training.augmentation != Augmentation{} || training.options.jitter.shift > 0,
            !front_end_->augmentation_settings(true).empty());
  for (const Setting& setting : front_end_->augmentation_settings(false))
    EXPECT_EQ(std::get<Choices>(setting.parameter.domain).values.size(), 1);
}

INSTANTIATE_TEST_SUITE_P(All, FrontEndContract, testing::ValuesIn(front_ends()),
                         [](const auto& test) { return std::string(medium_name(test.param.first)); });

}  // namespace

}  // namespace motesmith
