#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "data/alarms/activity.h"
#include "data/alarms/detection.h"
#include "data/alarms/mixer.h"

namespace motesmith {
namespace {

constexpr int kClipRate = 4000;

// Each clip is two seconds of faint noise. An even one has a tone from `start_s` for half a second, and an
// odd one is loud throughout. Two clips in a row make a unit.
Dataset tone_clips(int count, double start_s = 0.7) {
  Dataset data{
      .medium = Medium::audio, .channels = {"audio"}, .labels = {"tone", "talk"}, .rate_hz = kClipRate};
  Random random(0);
  for (int clip = 0; clip < count; ++clip) {
    std::vector<float> samples(size_t{2} * kClipRate);
    for (int row = 0; row < std::ssize(samples); ++row) {
      const double time_s = 1.0 * row / kClipRate - start_s;
      const bool sounds = clip % 2 == 0 && time_s >= 0 && time_s < 0.5;
      samples[row] = static_cast<float>((clip % 2 == 0 ? 1e-4 : 0.1) * random.normal() +
                                        (sounds ? 0.2 * std::sin(3000 * time_s) : 0));
    }
    data.recordings.push_back({std::to_string(clip), samples});
    data.segments.push_back({clip, 0, 2 * kClipRate, clip % 2, clip / 2, clip >= count * 3 / 4});
  }
  data.streams = data.segments;
  return data;
}

TEST(Bursts, LieWhereTheSoundIs) {
  for (const double start_s : {0.0, 0.33, 1.5}) {
    const Dataset data = tone_clips(2, start_s);
    const std::vector<Burst> bursts = BurstFinder(data).in(data.segments[0]);
    ASSERT_EQ(bursts.size(), 1);
    EXPECT_NEAR(1.0 * bursts[0].first / kClipRate, start_s, 0.041);
    EXPECT_NEAR(1.0 * bursts[0].end / kClipRate, start_s + 0.5, 0.041);
    const Burst whole = BurstFinder(data).in(data.segments[1]).at(0);
    EXPECT_EQ(whole.end - whole.first, 2 * kClipRate);
  }
}

TEST(Mixer, GivesAPieceItsLevelAndPlaceWithOrWithoutAnEcho) {
  const Dataset data = tone_clips(2);
  const SoundClip talk{data.segments[1], 2, 0.1F};
  for (const double echo : {0.0, 1.0}) {
    Dataset mixed = tone_clips(1);
    mix_samples(data, {{{.clip = &talk, .seconds = 1.5, .at_s = 0.5, .gain = 0.5F}}, {}, 0.3, echo},
                mixed.recordings[0].samples);
    EXPECT_EQ(standard_deviation(mixed, {0, 0, kClipRate / 2}), 0);
    EXPECT_NEAR(standard_deviation(mixed, {0, kClipRate, kClipRate}), 0.05, 0.003);
  }
}

TEST(MixedStreams, KeepEachUnitToOneSideOfTheSplit) {
  Dataset data = tone_clips(40);
  prepare_detection(data, {.detected = "tone"}, kClipRate);
  std::map<int, std::set<int>> sides_of_unit;
  for (const Segment& stream : data.streams) {
    const int side = stream.test ? 2 : static_cast<int>(stream.unit == data.mixing->validation_unit);
    for (const SoundOrigin& origin : data.mixing->origins.at(stream.recording)) {
      if (origin.recording < 40) sides_of_unit[origin.recording / 2].insert(side);
    }
  }
  ASSERT_EQ(sides_of_unit.size(), 20);
  for (const auto& [unit, sides] : sides_of_unit) {
    EXPECT_EQ(sides.size(), 1);
    EXPECT_EQ(sides.contains(2), unit >= 15);
  }
  // Half of a steady tone is still that tone, so it must not be a negative.
  EXPECT_FALSE(data.mixing->shape.has_parts);
  for (const Event& event : data.events) {
    const auto [name, time_s] = recorded_place(data, data.streams[event.stream], event.start_s + 0.01);
    EXPECT_EQ(std::stoi(name) % 2, 0);
    EXPECT_NEAR(time_s, 0.7, 0.06);
  }
}

}  // namespace
}  // namespace motesmith
