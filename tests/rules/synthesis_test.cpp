#include "rules/synthesis.h"

#include <gmock/gmock.h>

#include "rules/streams.h"

namespace motesmith::rules {
namespace {

Intervals intervals_where(const std::string& rule, const std::vector<Moment>& moments) {
  Intervals intervals;
  int tick = 0;
  for (const float value : compiled_values(rule, moments)) {
    if (value != 0) extend(intervals, {tick, tick + 1});
    ++tick;
  }
  return intervals;
}

TEST(Intervals, OperatorsEqualTheCompiledOnes) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const std::vector<Moment> moments = random_moments(120, random);
    const auto of = [&](const std::string& rule) { return intervals_where("output out = " + rule, moments); };
    const Intervals a = of("a"), b = of("x > 0"), c = of("y > 1"), all{{0, 120}};
    EXPECT_EQ(both(a, b), of("a and x > 0"));
    EXPECT_EQ(either(a, b), of("a or x > 0"));
    EXPECT_EQ(complement(a, all), of("not a"));
    EXPECT_EQ(held_for(a, 3), of("a for 1.5s"));
    EXPECT_EQ(in_last(a, 3, all), of("a in last 1.5s"));
    EXPECT_EQ(in_order(a, b, c, 4, true), of("a followed by x > 0 within 2s without (y > 1)"));
    EXPECT_EQ(in_order(a, b, {}, 2, false), of("x > 0 not preceded by a within 1s"));
    EXPECT_EQ(times_within(b, 3, 8, all), of("x > 0 3 times within 4s"));
  }
}

TEST(Intervals, AnAlarmMatchesOneEvent) {
  const EventCounts counts =
      match({{1, 2}, {5, 6}, {7, 8}, {9, 30}, {40, 41}}, {{{4, 20}, 4}, {{5, 6}, 5}, {{25, 40}, 26}});
  EXPECT_THAT(counts, testing::FieldsAre(2, 1, 3, 3.0));
  EXPECT_DOUBLE_EQ(counts.f1(), 0.5);
}

TEST(Synthesis, FindsAPlantedRuleAndWritesItBack) {
  Random random(5);
  const std::vector<Moment> moments = random_moments(6000, random);
  for (const std::string planted :
       {"a for 3s", "b followed by (a for 2s) within 5s", "a followed by b within 3s without \"sit down\""}) {
    SynthesisJob job{{}, {{0, 6000}}, {}, kPeriodS, 2, "out"};
    for (const char* name : {"a", "b", "\"sit down\""})
      job.conditions.push_back({name, intervals_where(std::string("output out = ") + name, moments)});
    const Intervals truth = intervals_where("output out = " + planted, moments);
    for (const Interval& interval : truth)
      job.events.push_back({{interval.first, interval.first + 1}, 1.0 * interval.first});
    const Synthesised best = synthesise(job).at(0);
    EXPECT_EQ(best.f1, 1) << planted;
    EXPECT_LE(best.length, 4) << best.rule;
    EXPECT_EQ(match(intervals_where(best.params + "output out = " + best.rule, moments), job.events).f1(), 1)
        << best.rule;
  }
}

}  // namespace
}  // namespace motesmith::rules
