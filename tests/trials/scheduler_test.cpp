#include "trials/scheduler.h"

#include <gmock/gmock.h>

#include "base/files.h"

namespace motesmith {
namespace {

// The test plays the workers and the clock, so no trial is run.
struct UnrunProblem : SearchProblem {
  UnrunProblem() {
    settings.time_s = 100;
    settings.strategy.name = "random";
    goal = {.aims = {{.name = kScore, .maximises = true, .weight = 1}}};
    space = {{{"training.epochs", IntegerRange{100, 200}}}};
    jobs = 2;
    work_limit = 1;
    has_finals = true;
  }
  Evaluation evaluate(const TrialSpec& /*spec*/, const std::stop_token& /*cancel*/) override { return {}; }
  bool fits(const Point& /*point*/) override { return true; }
  std::optional<Trial> translate(Trial trial) const override { return trial; }
};

class TimedFinal : public testing::Test {
 protected:
  void finish(const TrialSpec& spec, double score) {
    scheduler_.finish(
        {.trial = {.state = TrialState::complete, .params = spec.point, .score = score, .epochs = 100},
         .timings = {.fits = 2, .epoch_s = 0.1, .passes = 100}});
  }

  TemporaryFolder folder_{fs::temp_directory_path()};
  UnrunProblem problem_;
  Study study_ = Study::resume(folder_.path(), {.goal = problem_.goal});
  Scheduler scheduler_{problem_, study_};
  TrialSpec quick_ = scheduler_.next(100).spec.value(), slow_ = scheduler_.next(100).spec.value();
};

TEST_F(TimedFinal, WaitsForARunningTrialAndThenHasEveryCore) {
  finish(quick_, 0.5);
  EXPECT_FALSE(scheduler_.next(20).spec);
  EXPECT_FALSE(scheduler_.next(18).spec);
  finish(slow_, 0.6);
  const TrialSpec last = scheduler_.next(17).spec.value();
  EXPECT_EQ(last.extends, 1);
  EXPECT_EQ(last.cores, 2);
}

TEST_F(TimedFinal, StartsBesideATrialThatTakesTooLong) {
  finish(quick_, 0.5);
  EXPECT_FALSE(scheduler_.next(20).spec);
  const TrialSpec last = scheduler_.next(15).spec.value();
  EXPECT_EQ(last.extends, 0);
  EXPECT_EQ(last.cores, 1);
}

TEST_F(TimedFinal, WaitsOnIfTheFreeCoresAreTooFew) {
  finish(quick_, 0.5);
  EXPECT_FALSE(scheduler_.next(4.2).spec);
  EXPECT_FALSE(scheduler_.next(3.3).spec);
  finish(slow_, 0.4);
  EXPECT_EQ(scheduler_.next(3.2).spec.value().extends, 0);
}

}  // namespace
}  // namespace motesmith
