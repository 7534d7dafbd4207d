// The coverage of each kind of interval, on simulated test sets whose true figure is known from a large one.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "events/event_scoring.h"
#include "tracking/track_scoring.h"
#include "windowed/heads.h"
#include "windowed/outcomes.h"

namespace motesmith {
namespace {

using Figures = std::map<std::string, Figure>;
// Draws a test set of so many units, and scores it.
using Design = std::function<Figures(int units, Random& random)>;

constexpr int kRuns = 200;
constexpr double kLeastCoverage = 0.92;

// `add_unit` appends the windows of one group or recording. With many units, they are scored as a few blocks.
Design windows_design(const char* kind, const std::function<void(int unit, Random&, Outcomes&)>& add_unit) {
  return [=](int units, Random& random) {
    Dataset data;
    Outcomes outcomes;
    std::vector<Window> windows;
    for (int unit = 0; unit < units; ++unit) {
      add_unit(unit, random, outcomes);
      data.segments.push_back({.unit = units > 1000 ? unit % 2 : unit});
      windows.resize(outcomes.count(), {unit});
    }
    return head_of(kind)->figures(outcomes, data, windows);
  };
}

void add_answer(Outcomes& outcomes, int label, bool is_right) {
  const float second = (label == 1) == is_right ? 1 : 0;
  outcomes.outputs.insert(outcomes.outputs.end(), {1 - second, second});
  outcomes.truths.labels.push_back(label);
}

int poisson(double mean, Random& random) {
  int count = 0;
  for (double time = -std::log(1 - random.uniform()); time < mean; time -= std::log(1 - random.uniform()))
    ++count;
  return count;
}

void expect_coverage(const Design& design, const std::vector<int>& sizes,
                     const std::vector<std::string>& metrics) {
  Random random(7);
  const Figures truth = design(6000, random);
  for (const int units : sizes) {
    std::map<std::string, double> given, held, widths;
    for (int run = 0; run < kRuns; ++run) {
      for (const auto& [name, figure] : design(units, random)) {
        if (figure.low == figure.high) continue;
        ++given[name];
        held[name] += figure.low <= truth.at(name).value && truth.at(name).value <= figure.high;
        widths[name] += figure.high - figure.low;
      }
    }
    for (const std::string& metric : metrics) {
      const double coverage = held[metric] / given[metric];
      EXPECT_GE(given[metric], 0.5 * kRuns) << metric << " on " << units;
      EXPECT_GE(coverage, kLeastCoverage) << metric << " on " << units;
      testing::Test::RecordProperty(fmt::format("{}_on_{}", metric, units),
                                    fmt::format("{:.3f} {:.3g}", coverage, widths[metric] / given[metric]));
    }
  }
}

const std::vector<std::string> kAccuracies{"accuracy", "balanced_accuracy"};

Design clips(double accuracy, int rare_one_in = 2) {
  return windows_design("classify", [=](int unit, Random& random, Outcomes& outcomes) {
    const int label = unit % rare_one_in == 0;
    add_answer(outcomes, label, random.uniform() < (label == 1 || rare_one_in == 2 ? accuracy : 0.99));
  });
}

TEST(Coverage, OfIndependentClips) { expect_coverage(clips(0.85), {4, 20, 100}, kAccuracies); }

TEST(Coverage, OfClipsThatAreNearlyAllRight) { expect_coverage(clips(0.98), {4, 20, 100}, kAccuracies); }

TEST(Coverage, OfARareLabel) { expect_coverage(clips(0.65, 10), {20, 50}, kAccuracies); }

TEST(Coverage, OfPeopleOfWhomAFewFail) {
  const Design people = windows_design("classify", [](int, Random& random, Outcomes& outcomes) {
    const double accuracy = random.uniform() < 0.15 ? 0.45 : 0.98;
    for (int window = 0; window < 20; ++window) add_answer(outcomes, window % 2, random.uniform() < accuracy);
  });
  expect_coverage(people, {1, 2, 3, 9}, kAccuracies);
}

TEST(Coverage, OfLongTakesOfUnequalLength) {
  const Design takes = windows_design("classify", [](int unit, Random& random, Outcomes& outcomes) {
    const double level = 1 + random.normal();
    for (int left = random.between(5, 40); left > 0; --left)
      add_answer(outcomes, unit % 2, level + 0.2 * random.normal() > 0);
  });
  expect_coverage(takes, {2, 6, 20}, kAccuracies);
}

TEST(Coverage, OfAnomalyScores) {
  const Design machines = windows_design("anomaly", [](int unit, Random& random, Outcomes& outcomes) {
    const double level = 2 * (unit % 2) + random.normal();
    for (int window = 0; window < 4; ++window)
      outcomes.append({{static_cast<float>(level + 0.5 * random.normal())}, {{unit % 2}}});
  });
  expect_coverage(machines, {2, 6, 20}, {"auc", "recording_auc"});
}

TEST(Coverage, OfSeveralLabelsAtOnce) {
  const Design people = windows_design("multilabel", [](int, Random& random, Outcomes& outcomes) {
    const double slips = 0.2 * random.uniform();
    for (int window = 0; window < 8; ++window) {
      outcomes.truths.labels.push_back(0);
      for (const double rate : {0.5, 0.15}) {
        const bool truth = random.uniform() < rate;
        outcomes.truths.values.push_back(truth ? 1 : 0);
        outcomes.outputs.push_back(truth != (random.uniform() < slips) ? 1 : 0);
      }
    }
  });
  expect_coverage(people, {2, 6, 20}, {"f1", "exact_match", "label_accuracy"});
}

Design regression(int windows, double spread_of_units) {
  return windows_design("regress", [=](int, Random& random, Outcomes& outcomes) {
    const double size = 0.3 * std::exp(spread_of_units * random.normal()),
                 bias = 0.5 * size * random.normal();
    for (int window = 0; window < windows; ++window) {
      const auto truth = static_cast<float>(random.normal());
      outcomes.append({{static_cast<float>(truth + bias + size * random.normal())}, {{0}, {truth}}});
    }
  });
}

TEST(Coverage, OfErrorsOnRows) { expect_coverage(regression(1, 0.3), {8, 20, 60}, {"r2", "rmse", "mae"}); }

TEST(Coverage, OfErrorsOnGroups) {
  expect_coverage(regression(12, 0.4), {1, 2, 3, 6, 20}, {"r2", "rmse", "mae"});
}

// A few sensors whose offsets happen to be small agree closely, and hide the large errors of others.
TEST(Coverage, OfErrorsThatComeFromEachUnitsOffset) {
  const Design sensors = windows_design("regress", [](int, Random& random, Outcomes& outcomes) {
    const double offset = 0.3 * random.normal();
    for (int window = 0; window < 20; ++window) {
      const auto truth = static_cast<float>(random.normal());
      outcomes.append({{static_cast<float>(truth + offset + 0.15 * random.normal())}, {{0}, {truth}}});
    }
  });
  expect_coverage(sensors, {3, 4, 5, 8}, {"r2", "rmse", "mae"});
}

Design events(double false_alarms, double spread_of_units) {
  return [=](int count, Random& random) {
    std::vector<EventUnit> units(std::min(count, 100));
    for (int unit = 0; unit < count; ++unit) {
      const double trouble = std::exp(spread_of_units * random.normal());
      rules::EventCounts tally{.false_alarms = poisson(false_alarms * trouble, random)};
      for (int event = 0; event < 4; ++event)
        ++(random.uniform() < 0.1 * trouble ? tally.misses : tally.hits);
      for (int hit = 0; hit < tally.hits; ++hit) tally.delay += 2 + trouble * random.below(4);
      units[unit % units.size()].counts["fall"] += tally;
      units[unit % units.size()].hours += 0.5;
    }
    return event_figures(units, 0.5);
  };
}

TEST(Coverage, OfRareFalseAlarms) {
  expect_coverage(events(0.1, 0), {1, 3, 20}, {kEventMetric, kFalseAlarmRate});
}

TEST(Coverage, OfEventsThatDifferByPerson) {
  expect_coverage(events(2, 0.7), {2, 3, 6, 20}, {kEventMetric, kFalseAlarmRate, kDelay});
}

TEST(Coverage, OfTracks) {
  const Design sequences = [](int count, Random& random) {
    std::vector<TrackCounts> counts(std::min(count, 100));
    for (int sequence = 0; sequence < count; ++sequence) {
      const int objects = random.between(300, 1500);
      const auto errors = static_cast<int>(objects * std::min(0.45, 0.12 * std::exp(0.5 * random.normal())));
      counts[sequence % counts.size()] +=
          {objects, objects, errors, errors, errors / 20, objects - 2 * errors};
    }
    return track_figures(counts);
  };
  expect_coverage(sequences, {1, 2, 4, 10}, {"mota", "idf1", "mota_idf1"});
}

Figure accuracy_of(int right, int count) {
  Random unused(0);
  return windows_design("classify",
                        [=](int unit, Random&, Outcomes& outcomes) {
                          add_answer(outcomes, unit % 2, unit < right);
                        })(count, unused)
      .at("accuracy");
}

// The ends are those of scipy.stats.binomtest's exact interval.
TEST(Intervals, AreClopperAndPearsonsOnIndependentClips) {
  using testing::DoubleNear;
  const auto is = [](double value, double low, double high) {
    return testing::FieldsAre(DoubleNear(value, 1e-9), DoubleNear(low, 1e-4), DoubleNear(high, 1e-4));
  };
  EXPECT_THAT(accuracy_of(80, 100), is(0.8, 0.7082, 0.8733));
  EXPECT_THAT(accuracy_of(20, 20), is(1, 0.8316, 1));
  EXPECT_THAT(accuracy_of(0, 4), is(0, 0, 0.6024));
}

TEST(Intervals, OfNoFalseAlarmsReachThePoissonBound) {
  const Figure rate = event_figures({{{{"fall", {.hits = 1}}}, 2}}, 1).at(kFalseAlarmRate);
  EXPECT_THAT(rate, testing::FieldsAre(0, 0, testing::DoubleNear(-std::log(0.025) / 2, 1e-6)));
}

}  // namespace
}  // namespace motesmith
