#include <cmath>
#include <functional>
#include <numbers>

#include "base/random.h"
#include "data/inspect.h"
#include "data/load.h"
#include "tests/data/scratch.h"

namespace motesmith {
namespace {

using testing::ElementsAre;
using testing::Not;

double tone(double hz, double time_s) { return std::sin(2 * std::numbers::pi * hz * time_s); }

// 9.8 and a 2 Hz tone, sampled at `sampled` and stamped with `stamped`, each a function of the row.
std::string logged(int rows, const std::function<double(int)>& sampled,
                   const std::function<double(int)>& stamped) {
  std::string text = "time_s,ax\n";
  for (int row = 0; row < rows; ++row)
    text += fmt::format("{:.6f},{:.6f}\n", stamped(row), 9.8 + tone(2, sampled(row)));
  return text;
}

// A window as long as any keeps the split from cutting a lone recording into blocks.
Dataset whole(const std::string& text, DataOptions options, const std::string& name = "walk.csv") {
  const Scratch scratch;
  options.path = scratch.write(name, text);
  options.windows = {{.rows = 8192}};
  return load_dataset(options);
}

std::vector<int> segment_rows(const Dataset& data) {
  std::vector<int> rows(data.segments.size());
  std::ranges::transform(data.segments, rows.begin(), &Segment::rows);
  return rows;
}

double worst_error(const Dataset& data, double start_s = 0, int margin = 0) {
  double worst = 0;
  for (const Segment& segment : data.segments) {
    for (int row = margin; row < segment.rows - margin; ++row) {
      const double time_s = start_s + segment.start_s + row / data.rate_hz;
      worst = std::max(worst, std::abs(*data.row(segment, row) - 9.8 - tone(2, time_s)));
    }
  }
  return worst;
}

TEST(Resampling, IrregularStepsOfAnyRateLandOnTheGrid) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const double from_hz = 80 + 300 * random.uniform(), to_hz = 30 + 200 * random.uniform();
    std::vector<double> times{0};
    while (times.back() < 3) times.push_back(times.back() + (0.6 + 0.8 * random.uniform()) / from_hz);
    const auto at = [&](int row) { return times[row]; };
    const Dataset data = whole(logged(std::ssize(times), at, at), {.resample_hz = to_hz});
    SCOPED_TRACE(fmt::format("{} to {} Hz", from_hz, to_hz));
    EXPECT_EQ(data.rate_hz, to_hz);
    ASSERT_EQ(data.segments.size(), 1);
    EXPECT_NEAR(data.segments[0].rows, times.back() * to_hz + 0.5, 0.52);
    EXPECT_LT(worst_error(data), 0.06);
    EXPECT_LT(worst_error(data, 0, 8), 0.01);
  }
}

TEST(Resampling, WhatTheNewRateCannotHoldIsFilteredOut) {
  std::string text = "ax\n";
  for (int row = 0; row < 1600; ++row)
    text += fmt::format("{}\n", 9.8 + tone(2, row / 400.0) + tone(47, row / 400.0));
  EXPECT_LT(worst_error(whole(text, {.rate_hz = 400, .resample_hz = 50}), 0, 20), 0.005);
}

TEST(Resampling, BurstsCoarseStampsAndRepeatsAreUndone) {
  const auto even = [](int row) { return row / 50.0; };
  const auto bursts = [](int row) { return (row - row % 5) / 50.0 + row % 5 * 1e-4; };
  EXPECT_LT(worst_error(whole(logged(400, even, bursts), {.resample_hz = 50}), 0, 5), 0.01);
  const auto seconds = [](int row) { return std::floor(row / 50.0); };
  EXPECT_LT(worst_error(whole(logged(420, even, seconds), {.rate_hz = 50, .resample_hz = 50}), 0, 20), 0.01);

  const auto repeating = [](int row) { return std::floor(row * 0.8) / 50; };
  const std::string twice = logged(500, repeating, repeating);
  EXPECT_THAT(inspect(whole(twice, {}), DataOptions{}).warnings,
              mentions("20% of the rows are written twice"));
  const Dataset data = whole(twice, {.resample_hz = 50});
  EXPECT_THAT(segment_rows(data), ElementsAre(400));
  EXPECT_LT(worst_error(data, 0, 8), 0.01);
  EXPECT_THAT(inspect(whole(logged(400, even, bursts), {}), DataOptions{}).warnings,
              Not(mentions("evenly spaced")));
}

TEST(Resampling, NothingIsMadeUpAcrossAGapOrARestart) {
  const auto paused = [](int row) { return row / 100.0 + (row < 101 ? 0 : 5.005); };
  const Dataset data = whole(logged(202, paused, paused), {.resample_hz = 200});
  EXPECT_THAT(segment_rows(data), ElementsAre(201, 201));
  EXPECT_LT(worst_error(data), 0.005);
  const auto next_year = [](int row) { return row / 100.0 + (row < 101 ? 0 : 3e7); };
  EXPECT_THAT(segment_rows(whole(logged(202, next_year, next_year), {.resample_hz = 50})),
              ElementsAre(51, 51));
  const auto restarted = [](int row) { return row % 101 / 100.0; };
  EXPECT_THAT(segment_rows(whole(logged(202, restarted, restarted), {.resample_hz = 25})),
              ElementsAre(26, 26));
}

TEST(Resampling, LostRowsAreReported) {
  const auto lossy = [](int row) { return std::floor(row * 1.06) / 100; };
  EXPECT_THAT(inspect(whole(logged(500, lossy, lossy), {}), DataOptions{}).warnings,
              mentions("5% of the steps are long"));
}

TEST(Resampling, LabelsByRowsStillCountTheFilesRows) {
  const Scratch scratch;
  const auto even = [](int row) { return row / 100.0; };
  scratch.write("a.csv", logged(200, even, even));
  scratch.write("labels.csv", "first_row,last_row,label\n1,60,sit\n101,200,walk\n");
  const Dataset data = load_dataset({.path = scratch.path(), .resample_hz = 50, .windows = {{.rows = 8192}}});
  EXPECT_THAT(segment_rows(data), ElementsAre(30, 50));
  EXPECT_DOUBLE_EQ(data.segments[1].start_s, 1);
}

TEST(Resampling, NeedsARateThatIsNearEnough) {
  EXPECT_THAT(refusal([] { whole("ax\n1\n2\n", {.resample_hz = 50}); }),
              Says("no time column", "data.rate_hz"));
  EXPECT_THAT(refusal([] { whole("ax\n1\n2\n", {.rate_hz = 1, .resample_hz = 1e6}); }),
              Says("too far", "256"));
}

TEST(MissingValues, ShortHolesAreInterpolatedWhereAskedAndLongOnesBreak) {
  std::string text = "ax,ay\n,0\n1,1\n,2\nNaN,3\n4,n/a\n5,5\n";
  for (int row = 0; row < 6; ++row) text += ",7\n";
  const Dataset data = whole(text + "8,8\n", {.skip_bad_rows = true, .fills_missing = true});
  EXPECT_THAT(segment_rows(data), ElementsAre(5, 1));
  EXPECT_THAT(std::vector(data.row(data.segments[0], 0), data.row(data.segments[0], 5)),
              ElementsAre(1, 1, 2, 2, 3, 3, 4, 4, 5, 5));
  EXPECT_THAT(data.warnings, mentions("interpolated 3 missing values"));
  EXPECT_THAT(data.warnings, mentions("skipped 7 bad rows"));
}

TEST(SensorClocks, AGapInOneSensorBreaksTheRecording) {
  const Scratch scratch;
  const auto fast = [](int row) { return row / 100.0; };
  const auto paused = [](int row) { return 0.5 + row / 40.0 + (row < 41 ? 0 : 0.975); };
  scratch.write("walk_acc.csv", logged(500, fast, fast));
  scratch.write("walk_gyro.csv", logged(82, paused, paused));
  const Dataset data = load_dataset({.path = scratch.path(), .windows = {{.rows = 8192}}});
  EXPECT_THAT(segment_rows(data), ElementsAre(103, 103));
  for (const Segment& segment : data.segments) {
    for (int row = 1; row < segment.rows - 1; ++row)
      EXPECT_NEAR(data.row(segment, row)[0], data.row(segment, row)[1], 0.015);
  }
  scratch.write("walk_gyro.csv", logged(82, fast, [](int row) { return 900 + row / 40.0; }));
  EXPECT_THAT(refusal([&] { load_dataset({.path = scratch.path()}); }), Says("miss those of", "one clock"));
}

}  // namespace
}  // namespace motesmith
