#include "train/augment/augment.h"

#include "graphs.h"
#include "simd/layout.h"

namespace motesmith {
namespace {

// A segment of 20 rows between two others, whose values no window of it may show.
Dataset fenced_segment() {
  Dataset data{.channels = {"ax", "ay", "az", "heat"}, .recordings = {{"a", Floats(4 * 60, 1e6F)}}};
  std::ranges::copy(noise(4 * 20, 1), &data.recordings[0].samples[4 * 20]);
  data.segments = {{.first_row = 20, .rows = 20}};
  return data;
}

Floats augmented(const Dataset& data, const Augmentation& amounts, uint64_t seed) {
  Random random(seed);
  Floats window(4 * 20 + kVectorSlack);
  augment(data, {}, 20, find_triads(data.channels), amounts, random, window.data());
  return window;
}

TEST(Augment, RotationKeepsLengthsAndOtherChannels) {
  const Dataset data = fenced_segment();
  const Floats turned = augmented(data, {.rotation_degrees = 90}, 1);
  for (int row = 0; row < 20; ++row) {
    const float *was = data.row(data.segments[0], row), *now = &turned[4 * row];
    EXPECT_NEAR(std::hypot(now[0], now[1], now[2]), std::hypot(was[0], was[1], was[2]), 1e-5);
    EXPECT_NE(now[0], was[0]);
    EXPECT_FLOAT_EQ(now[3], was[3]);
  }
}

TEST(Augment, NeverReadsOutsideTheSegment) {
  const Dataset data = fenced_segment();
  for (int seed = 0; seed < 50; ++seed)
    EXPECT_LT(largest_magnitude(augmented(data, {20, 0.25, 0.5, 0.5, 0.1}, seed)), 10);
}

}  // namespace
}  // namespace motesmith
