#include <gmock/gmock.h>

#include "base/random.h"
#include "graph/kernels.h"

namespace motesmith {
namespace {

using Levels = std::vector<uint8_t>;

class GreyBackground {
 public:
  explicit GreyBackground(int memory) : memory_(memory) {}

  // Shows it one frame so many times, and gives the last foreground.
  Levels after(const Levels& frame, int times) {
    Levels foreground(kPixels);
    while (times-- > 0) ms_background(state_.data(), frame.data(), kPixels, 1, memory_);
    ms_foreground(state_.data(), frame.data(), kPixels, 1, foreground.data());
    return foreground;
  }

 private:
  static constexpr int kPixels = 4;
  int memory_;
  Levels state_ = Levels(MS_BACKGROUND_HEADER + 2 * kPixels);
};

TEST(BackgroundModel, ForgetsWhatWasThereOnlyAtTheStart) {
  GreyBackground background(200);
  background.after({10, 100, 100, 100}, 5);
  EXPECT_EQ(background.after({100, 100, 100, 100}, 1), (Levels{90, 0, 0, 0}));
  EXPECT_EQ(background.after({100, 100, 100, 100}, 5), Levels(4));
}

TEST(BackgroundModel, KeepsAStillObjectApartForItsMemory) {
  for (const int memory : {50, 255, 900, 5000}) {
    GreyBackground background(memory);
    background.after(Levels(4, 100), 3 * memory);
    EXPECT_EQ(background.after({30, 100, 100, 100}, memory * 95 / 100)[0], 70) << memory;
    EXPECT_EQ(background.after({30, 100, 100, 100}, memory / 10)[0], 0) << memory;
  }
}

TEST(BackgroundModel, FollowsDuskAndASwitchedLight) {
  GreyBackground background(900);
  for (int level = 200; level > 100; --level) EXPECT_LE(background.after(Levels(4, level), 8)[0], 1);
  EXPECT_EQ(background.after(Levels(4, 20), 4 + 9), Levels(4));
}

// Each shape is a U or an upturned one, whose arms are apart for several rows.
TEST(Blobs, AreTheBoxesOfSeparateShapesLargestFirst) {
  constexpr int kCell = 16, kCells = 4, kSide = kCell * kCells, kKept = 10;
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Levels image(size_t{kSide} * kSide, 20);
    std::vector<std::array<float, 5>> wanted;
    for (int cell = 0; cell < kCells * kCells; ++cell) {
      const int width = random.between(5, 13), height = random.between(3, 13),
                bar = random.below(2) * (height - 1);
      const int left = cell % kCells * kCell + random.below(2), top = (cell / kCells + 1) * kCell - height;
      for (int at = 0; at < width * height; ++at) {
        const int x = at % width, y = at / width;
        if (x == 0 || x == width - 1 || y == bar) image[(top + y) * kSide + left + x] = 21;
      }
      const auto pixels = static_cast<float>(width + 2 * (height - 1));
      wanted.push_back({static_cast<float>(left), static_cast<float>(top), static_cast<float>(width),
                        static_cast<float>(height), pixels / (pixels + 8)});
    }
    std::vector<std::array<float, 5>> found(kKept);
    std::vector<int32_t> open(size_t{MS_OPEN_BLOBS} * MS_BLOB_INTEGERS, -1);
    std::vector<float> rows(size_t{kKept} * 5);
    ms_blobs(image.data(), kSide, kSide, 20, 8, kKept, open.data(), rows.data());
    std::ranges::sort(wanted, std::greater(), [](const auto& box) { return box[4]; });
    for (size_t i = 0; i < kKept; ++i) {
      std::copy_n(&rows[5 * i], 5, found[i].begin());
      EXPECT_EQ(found[i][4], wanted[i][4]) << seed;
    }
    EXPECT_THAT(found, testing::IsSubsetOf(wanted)) << seed;
  }
}

std::array<float, MS_REPORT> standing_at(float x, float y) { return {1, x - 2, y - 10, 4, 10, 1}; }

TEST(Zones, MayBeConcave) {
  const std::array<float, 12> ell{0, 0, 10, 0, 10, 20, 30, 20, 30, 30, 0, 30};
  Random random(0);
  for (int point = 0; point < 200; ++point) {
    const auto x = static_cast<float>(random.between(-5, 35)) + 0.5F,
               y = static_cast<float>(random.between(-5, 35)) + 0.5F;
    float count = 0;
    ms_inside(standing_at(x, y).data(), 1, ell.data(), 6, &count);
    EXPECT_EQ(count == 1, x > 0 && y > 0 && y < 30 && x < (y > 20 ? 30 : 10)) << x << " " << y;
  }
}

// A NaN is a frame in which the object is hidden.
float crossings_along(const std::vector<float>& places, float y) {
  const std::array<float, 4> line{50, 40, 50, 0};
  std::array<float, 1 + MS_SIGHTING> state{};
  float total = 0;
  for (const float x : places) {
    ms_crossings(state.data(), (std::isnan(x) ? std::array<float, MS_REPORT>() : standing_at(x, y)).data(), 1,
                 line.data());
    total += state[0];
  }
  return total;
}

TEST(Crossings, CountOnceInOneDirectionAndWithinTheLine) {
  EXPECT_EQ(crossings_along({45, 49.5, 50.5, 49.5, 50.5, 49.5, 55}, 20), 1);
  EXPECT_EQ(crossings_along({45, 50.5, 45}, 20), 0);
  EXPECT_EQ(crossings_along({55, 45}, 20), 0);
  EXPECT_EQ(crossings_along({45, 55, 45, 55}, 20), 2);
  EXPECT_EQ(crossings_along({45, 55}, 41), 0);
  EXPECT_EQ(crossings_along({45, NAN, NAN, 55}, 20), 1);
}

// A dark and a bright object stand side by side, vanish, and come back lower down with their places swapped.
std::pair<float, float> ids_after_a_swap(float reach, float appearance) {
  constexpr int kSlots = 4;
  const std::array<float, MS_SETTINGS_WITH_LOOKS> settings{0.5, 0.1, 0.2, 0.125, 1, 0, 30, reach, appearance};
  std::vector<float> state(MS_TRACKER_HEADER + kSlots * (MS_TRACK + MS_LOOK)), taken(2),
      reports(size_t{kSlots} * MS_REPORT);
  for (int frame = 0; frame <= 20; ++frame) {
    std::vector<float> rows;
    for (const float level : {30.0F, 200.0F}) {
      const float left = (level < 100) == (frame < 10) ? 10 : 20,
                  score = frame < 10 || frame == 20 ? 0.9F : 0;
      rows.insert(rows.end(), {left, frame < 10 ? 0.0F : 16.0F, 8, 20, score, 0, 0});
      rows.insert(rows.end(), MS_LOOK, level);
    }
    ms_track(state.data(), kSlots, rows.data(), 2, MS_DETECTION_WITH_LOOK, settings.data(), taken.data());
  }
  ms_report_tracks(state.data(), kSlots, settings.data(), reports.data());
  return reports[1] < reports[MS_REPORT + 1] ? std::pair(reports[0], reports[MS_REPORT])
                                             : std::pair(reports[MS_REPORT], reports[0]);
}

TEST(Tracker, FindsALostObjectAgainByItsLook) {
  EXPECT_THAT(ids_after_a_swap(0.4, 1), testing::Pair(2, 1));
  EXPECT_THAT(ids_after_a_swap(0.4, 0), testing::Pair(1, 2));
  EXPECT_THAT(ids_after_a_swap(0, 1), testing::Pair(4, 3));
}

}  // namespace
}  // namespace motesmith
