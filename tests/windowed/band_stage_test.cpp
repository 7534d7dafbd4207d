#include "windowed/training/band_stage.h"

#include <numbers>

#include "graphs.h"
#include "simd/layout.h"
#include "windowed/front_ends/front_end.h"
#include "windowed/front_ends/program_input.h"

namespace motesmith {
namespace {

// The sound is simulated: half a second of a hum with overtones, which swells and fades, over faint noise.
class SoundBands : public testing::Test {
 protected:
  static constexpr int kSamples = 8000, kDraws = 300;

  SoundBands() {
    Floats samples = noise(kSamples, 1, 1e-3);
    for (int i = 0; i < kSamples; ++i) {
      const double swell = std::pow(std::sin(std::numbers::pi * i / kSamples), 4);
      for (int overtone = 1; overtone < 6; ++overtone)
        samples[i] += static_cast<float>(0.05 * swell * std::sin(0.2 * overtone * i) / overtone);
    }
    sound_.recordings = {{.samples = samples}};
    sound_.segments = {{.rows = kSamples, .label = 0}};
    front_end_ = front_ends().at(Medium::audio)({}, sound_, Arithmetic::floating);
  }

  Graph features(const char* input) const {
    Space space;
    for (const Setting& setting : front_end_->settings(kSamples))
      space.parameters.push_back(setting.parameter);
    Random random(1);
    for (;;) {
      const Point point = space.sample(random);
      if (word_at(point, "model.input") == input) return front_end_->build(point, kSamples);
    }
  }

  Floats run(Interpreter& host, std::span<const float> samples) const {
    host.call(kRunEntry, front_end_input(samples, Medium::audio, front_end_->channels.count_scales).data());
    return {host.floats().begin(), host.floats().end()};
  }

  Floats recorded(const Graph& graph) const {
    Interpreter host(compile(graph));
    return run(host, sound_.recordings[0].samples);
  }

  Dataset sound_{.medium = Medium::audio, .channels = {"a"}, .rate_hz = 16000};
  std::unique_ptr<FrontEnd> front_end_;
};

TEST_F(SoundBands, GiveTheDevicesFeaturesBitForBit) {
  const Graph graph = features("mfcc");
  const BandStage stage = BandStage::of(graph).value();
  Random random(1);
  EXPECT_EQ(stage.features(recorded(stage.bands()), nullptr, {}, random, {}), recorded(graph));
}

TEST_F(SoundBands, AugmentingThemChangesTheFeaturesAsAugmentingTheSamplesDoes) {
  const Graph graph = features("log_mel");
  const BandStage stage = BandStage::of(graph).value();
  const Floats clean = recorded(graph), bands = recorded(stage.bands());
  Floats table, samples(kSamples + kVectorSlack);
  for (int draw = 0; draw < kDraws; ++draw) table.insert(table.end(), bands.begin(), bands.end());
  Interpreter host(compile(graph));
  for (const Augmentation& amounts : {Augmentation{.gain = 0.5}, Augmentation{.noise = 0.3},
                                      Augmentation{.gain = 0.3, .speed = 0.1, .shift = 0.1, .noise = 0.1}}) {
    Random random(1);
    const Floats quick = stage.features(table, &amounts, {}, random, {});
    // Each is the mean distance of a feature from its clean value.
    std::vector<double> by_bands(clean.size()), by_samples(clean.size());
    for (size_t i = 0; i < quick.size(); ++i)
      by_bands[i % clean.size()] += std::abs(quick[i] - clean[i % clean.size()]);
    for (int draw = 0; draw < kDraws; ++draw) {
      augment(sound_, {}, kSamples, {}, amounts, random, samples.data());
      const Floats slow = run(host, std::span(samples).first(kSamples));
      for (size_t i = 0; i < clean.size(); ++i) by_samples[i] += std::abs(slow[i] - clean[i]);
    }
    double difference = 0, change = 0;
    for (size_t i = 0; i < clean.size(); ++i) {
      difference += std::abs(by_bands[i] - by_samples[i]);
      change += by_samples[i];
    }
    EXPECT_LT(difference, 0.15 * change);
  }
}

}  // namespace
}  // namespace motesmith
