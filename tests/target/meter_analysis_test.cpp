#include <gmock/gmock.h>

#include "base/error.h"
#include "target/meters/recorder.h"
#include "tests/target/meter_load.h"

namespace motesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double kIdealMeterStep = 1e-4;

class IdealRecorder : public Recorder {
 public:
  IdealRecorder(const MeterLoad& load, uint64_t seed) : load_(load, seed) {}

  PowerTrace record(const MeterBatch& batch, const RunInferences&, const std::stop_token&) override {
    return load_.record(batch.count, kIdealMeterStep);
  }

 private:
  LoadSimulator load_;
};

MeteredEnergy meter_ideally(const MeterLoad& load, const MeterEffort& effort = {}, uint64_t seed = 1) {
  return repeating_meter(std::make_unique<IdealRecorder>(load, seed), effort, "meter")
      ->measure({}, load.inference_s, {});
}

MeteredEnergy tally_of(const PowerTrace& trace, const std::optional<MeterBatch>& batch = {}) {
  EnergyAnalysis tally("trace");
  tally.add(trace, batch);
  return tally.result();
}

bool covers_true_energy(const MeteredEnergy& energy, const MeterLoad& load) {
  return std::abs(energy.microjoules - load.microjoules()) <= energy.margin_uj;
}

TEST(MeterAnalysis, IsExactWithoutNoiseHoweverShortTheInference) {
  for (const double inference_s : {1.1e-4, 2.5e-4, 3.7e-4, 1e-2}) {
    const MeterLoad load{.inference_s = inference_s, .tail_s = 2e-4};
    const MeteredEnergy energy = meter_ideally(load);
    EXPECT_NEAR(energy.microjoules, load.microjoules(), 2e-4 * load.microjoules()) << inference_s;
    EXPECT_NEAR(energy.idle_mw, 3, 1e-3);
    EXPECT_EQ(energy.inferences, 20);
  }
}

TEST(MeterAnalysis, TheIntervalCoversTheTruthNineteenTimesInTwenty) {
  const MeterLoad load{.inference_s = 5.5e-4, .gap_s = 1.5e-3, .noise_w = 1e-3, .spread = 0.03};
  int covered_of_three = 0, covered_when_tight = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    covered_of_three +=
        covers_true_energy(tally_of(LoadSimulator(load, seed).record(3, kIdealMeterStep)), load);
    const MeteredEnergy energy = meter_ideally(load, {.precision = 0.02}, seed);
    covered_when_tight += covers_true_energy(energy, load);
  }
  EXPECT_NEAR(covered_of_three, 950, 20);
  EXPECT_NEAR(covered_when_tight, 950, 20);
}

TEST(MeterAnalysis, RepeatsUntilTightOrOutOfTime) {
  const MeterLoad load{.spread = 0.1};
  const MeteredEnergy tight = meter_ideally(load), capped = meter_ideally(load, {.max_time_s = 0.5});
  EXPECT_LE(tight.margin_uj, 0.01 * tight.microjoules);
  EXPECT_NEAR(tight.inferences, 500, 250);  // 384 are needed
  EXPECT_NEAR(capped.inferences, 0.5 / (load.inference_s + load.gap_s), 10);
  EXPECT_NEAR(capped.margin_uj / capped.microjoules, 0.02, 0.005);
}

TEST(MeterAnalysis, TheMarginOwnsUpToATailThatOutlastsTheGap) {
  for (const double tail_s : {4e-4, 6e-4, 8e-4}) {
    const MeterLoad load{.tail_s = tail_s};
    const MeteredEnergy energy = meter_ideally(load);
    EXPECT_TRUE(covers_true_energy(energy, load)) << tail_s;
    EXPECT_LT(energy.margin_uj, 5 * (load.microjoules() - energy.microjoules)) << tail_s;
  }
}

TEST(MeterAnalysis, TheMarginOwnsUpToPulsesThatFallBetweenSamples) {
  const MeterLoad load{.inference_s = 2e-5};
  const MeteredEnergy energy = meter_ideally(load);
  EXPECT_NEAR(energy.microjoules, load.microjoules(), 0.01 * load.microjoules());
  EXPECT_GT(energy.margin_uj, 0.79 * energy.microjoules);
}

TEST(MeterAnalysis, LeavesOutWhatIsCutOrDamaged) {
  const MeterLoad load;
  PowerTrace trace = LoadSimulator(load, 1).record(10, kIdealMeterStep);
  std::vector<PowerSample>& samples = trace.samples;
  samples.erase(samples.begin(), std::ranges::find(samples, true, &PowerSample::marked) + 3);
  while (!samples.back().marked) samples.pop_back();
  std::ranges::find(samples.begin() + 200, samples.end(), true, &PowerSample::marked)[1] = {9, true, true};
  const MeteredEnergy energy = tally_of(trace);
  EXPECT_EQ(energy.inferences, 7);
  EXPECT_NEAR(energy.microjoules, load.microjoules(), 1e-3);
}

TEST(MeterAnalysis, ADamagedSampleDoesNotCutATailShort) {
  const MeterLoad load{.tail_s = 2e-4};
  PowerTrace trace = LoadSimulator(load, 1).record(5, kIdealMeterStep);
  const auto rise = std::ranges::find(trace.samples, true, &PowerSample::marked);
  std::ranges::find(rise, trace.samples.end(), false, &PowerSample::marked)[7] = {0, true, true};
  const MeteredEnergy energy = tally_of(trace);
  EXPECT_EQ(energy.inferences, 4);
  EXPECT_NEAR(energy.microjoules, load.microjoules(), 0.01);
}

TEST(MeterAnalysis, SaysWhyATraceIsOfNoUse) {
  const auto expect_refusal = [](const MeterLoad& load, int count, const std::optional<MeterBatch>& batch,
                                 const char* cause) {
    EXPECT_THAT([&] { tally_of(LoadSimulator(load, 1).record(count, kIdealMeterStep), batch); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refusal({}, 1, {}, "at least 2 are needed");
  expect_refusal({.gap_s = 3e-4}, 9, {}, "gaps between inferences are shorter than 6 samples");
  expect_refusal({.busy_w = 0.001}, 9, {}, "draws no more during an inference");
  expect_refusal({.inference_s = 9e-5}, 9, {}, "pulses last one sample");
  expect_refusal({}, 9, MeterBatch{5, 1.2e-3}, "5 inferences ran, but the marker rose 9 times");
  expect_refusal({}, 9, MeterBatch{9, 5e-3}, "but the marker's pulses last");

  PowerTrace lossy = LoadSimulator({}, 1).record(9, kIdealMeterStep);
  for (PowerSample& sample : lossy.samples) sample.lost = sample.marked;
  EXPECT_THAT([&] { tally_of(lossy); }, ThrowsMessage<InputError>(HasSubstr("lost in 9 of 9 inferences")));
}

}  // namespace
}  // namespace motesmith
