#include "events/operating_point.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "events/false_alarm_tail.h"

namespace motesmith {
namespace {

// The peaks of the background have an exponential tail, and those of the events lie evenly from 9 to 16.
struct Peaks {
  explicit Peaks(uint64_t seed) {
    Random random(seed);
    for (double& peak : background) peak = -std::log(1 - random.uniform());
    for (double& peak : events) peak = random.uniform(9, 16);
  }

  rules::EventCounts above(double threshold) const {
    const auto count = [&](const std::vector<double>& peaks) {
      return static_cast<int>(std::ranges::count_if(peaks, [&](double peak) { return peak > threshold; }));
    };
    return {count(events), static_cast<int>(events.size()) - count(events), count(background)};
  }
  double expected_above(double threshold) const { return 500 * std::exp(-threshold); }

  std::vector<double> background = std::vector<double>(500), events = std::vector<double>(100);
};

double threshold_for(const Peaks& peaks, double allowed, double sign = 1) {
  const std::vector<Parameter> parameters{
      {"idle", RealRange{2, 3}},
      {"threshold", RealRange{std::min(0.0, 16 * sign), std::max(0.0, 16 * sign)}}};
  const auto threshold = [&](const Point& point) { return sign * std::get<double>(point.at("threshold")); };
  const OperatingPoint point =
      extrapolated_point(parameters, {{"idle", 2.5}, {"threshold", 4 * sign}}, {allowed},
                         [&](const Point& tried) { return peaks.above(threshold(tried)); });
  EXPECT_LE(point.false_alarms, allowed);
  return threshold(point.values);
}

TEST(OperatingPoint, KeepsALimitThatTheDataCannotCountWithoutGoingFarPastIt) {
  for (const double sign : {1.0, -1.0}) {
    int kept = 0;
    double excess = 0;
    for (int seed = 0; seed < 40; ++seed) {
      const Peaks peaks(seed);
      const double threshold = threshold_for(peaks, 0.2, sign);
      kept += peaks.expected_above(threshold) <= 0.2 ? 1 : 0;
      excess += (threshold - std::log(500 / 0.2)) / 40;
    }
    EXPECT_GE(kept, 30);
    EXPECT_LT(excess, 2);
  }
}

TEST(OperatingPoint, IsNotDrivenToTheEndOfItsRangeByOneOddRecording) {
  Peaks peaks(0);
  peaks.background[0] = 15.5;
  EXPECT_LT(threshold_for(peaks, 0.5), 12);
}

TEST(OperatingPoint, GivesUpAtMostATenthOfTheEventsToAnEstimate) {
  const Peaks peaks(0);
  const int possible = peaks.above(std::ranges::max(peaks.background) + 0.5).hits;
  const rules::EventCounts counts = peaks.above(threshold_for(peaks, 1e-4));
  EXPECT_EQ(counts.false_alarms, 0);
  EXPECT_GE(counts.hits, 0.9 * possible);
}

TEST(OperatingPoint, LiesMidwayWhereNoSettingHasAFalseAlarm) {
  Peaks peaks(0);
  peaks.background.clear();
  const OperatingPoint point = extrapolated_point(
      {{"threshold", RealRange{0, 16}}}, {{"threshold", 0.0}}, {0.5},
      [&](const Point& tried) { return peaks.above(std::get<double>(tried.at("threshold"))); });
  EXPECT_NEAR(std::get<double>(point.values.at("threshold")), 4.5, 0.5);
}

TEST(OperatingPoint, ReportsFalseAlarmsThatNoParamRemoves) {
  const OperatingPoint point =
      extrapolated_point({{"threshold", RealRange{0, 1}}}, {{"threshold", 0.5}}, {0.5}, [](const Point&) {
        return rules::EventCounts{5, 0, 7};
      });
  EXPECT_EQ(point.false_alarms, 7);
}

TEST(FalseAlarmTail, AllowsWhatPoissonsDistributionDoes) {
  EXPECT_EQ(most_by_chance(0.04), 0);
  EXPECT_EQ(most_by_chance(1), 3);
  EXPECT_EQ(most_by_chance(10), 15);
}

TEST(Matching, ListsItsErrorsAndLetsALongEventRepeat) {
  rules::EventErrors errors;
  const rules::EventCounts counts =
      rules::match({{11, 12}, {14, 15}, {31, 32}, {34, 35}, {45, 46}},
                   {{{10, 20}, 10}, {{30, 40}, 30, true}, {{50, 60}, 50}}, &errors);
  EXPECT_EQ(std::tuple(counts.hits, counts.misses, counts.false_alarms), std::tuple(2, 1, 2));
  EXPECT_EQ(errors.false_alarms, (std::vector{14, 45}));
  EXPECT_EQ(errors.misses, std::vector{2});
}

}  // namespace
}  // namespace motesmith
