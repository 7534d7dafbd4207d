#include <gmock/gmock.h>

#include <limits>
#include <set>

#include "tests/search/problems.h"

namespace motesmith {
namespace {

Space one(const Domain& domain) { return {{{"x", domain}}}; }

ParamValue completed(const Domain& domain, const ParamValue& requested) {
  Random random(0);
  return one(domain).complete({{"x", requested}}, random).at("x");
}

TEST(Space, SamplesEvenlyOnEachScale) {
  const Space space{{{"count", IntegerRange{1, 3}},
                     {"rate", RealRange{1e-4, 1, true}},
                     {"width", IntegerRange{1, 1000, true}}}};
  Random random(1);
  int ones = 0, slow = 0, narrow = 0;
  for (int i = 0; i < 3000; ++i) {
    const Point point = space.sample(random);
    ones += integer(point, "count") == 1;
    slow += real(point, "rate") < 1e-2;
    narrow += integer(point, "width") <= 22;  // the geometric middle of 0.5 and 1000.5
  }
  EXPECT_NEAR(ones, 1000, 100);
  EXPECT_NEAR(slow, 1500, 100);
  EXPECT_NEAR(narrow, 1500, 100);
}

TEST(Space, CompletingMovesValuesIntoTheirDomains) {
  EXPECT_EQ(completed(IntegerRange{1, 8}, 20), ParamValue(8));
  EXPECT_EQ(completed(IntegerRange{1, 8}, 2.6), ParamValue(3));
  EXPECT_EQ(completed(IntegerRange{1, 8}, -1e300), ParamValue(1));
  EXPECT_EQ(completed(RealRange{0, 4}, 2), ParamValue(2.0));
  EXPECT_EQ(completed(RealRange{2, 2}, std::nan("")), ParamValue(2.0));
  EXPECT_EQ(completed(Choices{{64, 8, 16}}, 20), ParamValue(16));
  EXPECT_EQ(completed(Choices{{"none", 0.5, 2.0}}, 2), ParamValue(2.0));
  EXPECT_EQ(completed(Choices{{"mlp"}}, "cnn"), ParamValue("mlp"));
}

TEST(Space, PointsHoldJustTheActiveParameters) {
  const Space space{{{"kind", Choices{{"flat", "deep"}}},
                     {"skip", kFlag, {{"kind", {"deep"}}}},
                     {"span", Choices{{2}}, {{"skip", {true}}}}}};
  Random random(2);
  EXPECT_EQ(space.complete({{"kind", "flat"}, {"skip", true}, {"span", 2}, {"a", 1}, {"z", 1}}, random),
            (Point{{"kind", "flat"}}));
  EXPECT_EQ(space.complete({{"kind", "deep"}, {"skip", true}}, random),
            (Point{{"kind", "deep"}, {"skip", true}, {"span", 2}}));
}

TEST(Space, WhatARepairActivatesIsDrawnAndRepaired) {
  const Space space{{{"on", kFlag}, {"size", IntegerRange{1, 9}, {{"on", {true}}}}}, [](Point& point) {
                      point["on"] = true;
                      if (point.contains("size")) point["size"] = 4;
                    }};
  Random random(3);
  EXPECT_EQ(space.complete({{"on", false}}, random), (Point{{"on", true}, {"size", 4}}));
}

TEST(Space, AMutationIsAValidNeighbour) {
  const Space space = model_search(8).space;
  Random random(4);
  Point point = space.sample(random);
  std::map<std::string, int> changes;
  int single = 0;
  for (int i = 0; i < 1000; ++i) {
    const Point next = space.mutate(point, random);
    ASSERT_NE(next, point);
    ASSERT_EQ(space.complete(next, random), next);
    int changed = 0;
    for (const auto& [name, value] : point) {
      if (!next.contains(name) || next.at(name) == value) continue;
      ++changed;
      ++changes[name];
    }
    single += changed == 1;
    point = next;
  }
  EXPECT_EQ(changes.size(), space.parameters.size());
  EXPECT_GT(single, 500);
}

TEST(Space, TheWidestAndNarrowestRangesWork) {
  constexpr double kHuge = std::numeric_limits<double>::max();
  Random random(5);
  for (const Domain& domain :
       {Domain(IntegerRange{INT64_MIN, INT64_MAX}), Domain(IntegerRange{1, INT64_MAX, true}),
        Domain(IntegerRange{INT64_MAX - 2, INT64_MAX}), Domain(RealRange{-kHuge, kHuge})}) {
    const Space space = one(domain);
    Point point = space.sample(random);
    std::set<Point> seen;
    for (int i = 0; i < 300; ++i) {
      point = space.mutate(point, random);
      ASSERT_EQ(space.complete(point, random), point);
      seen.insert(point);
    }
    EXPECT_GT(seen.size(), 1);
  }
  EXPECT_EQ(one(IntegerRange{5, 5}).mutate({{"x", 5}}, random), (Point{{"x", 5}}));
}

TEST(Space, ValuesPrintAsAPersonWritesThem) {
  EXPECT_EQ(to_string(true), "true");
  EXPECT_EQ(to_string(3), "3");
  EXPECT_EQ(to_string(0.001), "0.001");
  EXPECT_EQ(to_string(0.1 + 0.2), "0.3");
  EXPECT_EQ(to_string("cnn"), "cnn");
}

}  // namespace
}  // namespace motesmith
