#include <fmt/core.h>
#include <gmock/gmock.h>

#include "problem/run_trial.h"
#include "tracking/tracking_kind.h"

namespace motesmith {
namespace {

// Two simulated sequences in which one bright square moves across the frames.
class TrackingTrial : public testing::Test {
 protected:
  const Problem& problem(const std::string& more = "") {
    for (const char* sequence : {"a", "b"}) {
      std::string truth;
      for (int frame = 1; frame <= 12; ++frame) {
        std::string pixels(size_t{32} * 32, sequence[0]);
        for (int row = 8; row < 16; ++row) pixels.replace(row * 32 + frame, 8, 8, '\xf0');
        folder_.write(fmt::format("data/{}/img1/{:06}.bmp", sequence, frame), "P5 32 32 255\n" + pixels);
        truth += fmt::format("{0},1,{0},8,8,8,1,1,1\n", frame);
      }
      folder_.write(fmt::format("data/{}/gt/gt.txt", sequence), truth);
    }
    folder_.write(
        "task.toml",
        "kind = 'track'\ndata.path = 'data'\nmodel.stacks = 2\ntarget.board = 'nucleo-f746zg'\n" + more);
    problem_ = kind_->load(load_task(folder_.path() / "task.toml"));
    return *problem_;
  }

  // With estimated costs, and a work limit that no training keeps.
  static Trial first_trial(const Problem& problem, const std::vector<Trial>& incumbents = {}) {
    JobQueue jobs;
    return run_trial(problem, {.point = problem.starts(1).at(0), .incumbents = incumbents, .work_limit = 1},
                     nullptr, jobs, {})
        .trial;
  }

 private:
  TemporaryFolder folder_;
  std::unique_ptr<KindHandler> kind_ = tracking_kind();
  std::unique_ptr<Problem> problem_;
};

TEST_F(TrackingTrial, KeepsToTheWorkLimit) {
  const Problem& tracking = problem();
  const Trial first = first_trial(tracking);
  EXPECT_EQ(first.state, TrialState::complete) << first.detail;
  EXPECT_EQ(first.epochs, 3);
  EXPECT_THAT(first_trial(tracking, {first}).detail, testing::HasSubstr("too expensive"));
}

TEST_F(TrackingTrial, TrainsForAllTheStepsThatTheTaskSets) {
  EXPECT_EQ(first_trial(problem("training.steps = 80\n")).epochs, 5);
}

TEST_F(TrackingTrial, CanBePrunedAtARung) {
  const Problem& tracking = problem("training.steps = 128\n");
  const std::unique_ptr<Training> training = tracking.begin_training(tracking.starts(1).at(0));
  const int epochs = training->prepare({}).epochs;
  std::vector<double> scores;
  const FitResult fit = training->fit(0, {.passes_rung = [&](double score) {
                                        scores.push_back(score);
                                        return false;
                                      }});
  EXPECT_TRUE(fit.is_pruned);
  EXPECT_LT(fit.epochs, epochs);
  EXPECT_THAT(scores, testing::ElementsAre(testing::Le(1)));
}

TEST_F(TrackingTrial, IsScoredOverALimitOnlyWhereThatIsPenalised) {
  const std::string limit =
      fmt::format("target.flash = '{}B'\n", first_trial(problem()).costs.value_or(Costs()).flash_bytes / 2);
  const Trial rejected = first_trial(problem(limit)),
              penalised = first_trial(problem(limit + "search.over_limit = 'penalise'\n"));
  EXPECT_EQ(rejected.state, TrialState::infeasible);
  EXPECT_EQ(penalised.state, TrialState::infeasible);
  EXPECT_FALSE(rejected.score);
  EXPECT_TRUE(penalised.score);
}

}  // namespace

}  // namespace motesmith
