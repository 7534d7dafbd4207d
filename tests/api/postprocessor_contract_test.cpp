
#include "api/small_tasks.h"
#include "deploy/stream_runner.h"
#include "windowed/front_ends/program_input.h"

namespace motesmith {
namespace {

// Every registered postprocessor runs these tests, with each head that it follows.
class PostprocessorContract : public KindContract {
 protected:
  const WindowProblem& problem_ = study().problem();
  const Postprocessor& postprocessor_ = *problem_.postprocessor;
  const Program& program_ = study().deployment.program;
};

TEST_P(PostprocessorContract, ItAddsStepsBeforeAndAfterTuningAlike) {
  const bool adds_steps = postprocessor_.adds_steps(problem_);
  const Program untrained = problem_.begin_training(study().trial.params)->untrained();
  EXPECT_EQ(untrained.has(kFollowEntry), adds_steps);
  EXPECT_EQ(program_.has(kFollowEntry), adds_steps);
  EXPECT_EQ(untrained.has(kFixEntry), program_.has(kFixEntry));
  EXPECT_EQ(compile(untrained).state_bytes(), compile(program_).state_bytes());
}

TEST_P(PostprocessorContract, ValidationAndTheTestAreInTheTasksMetric) {
  const Trial& trial = study().trial;
  const std::string& metric = problem_.task.metric;
  ASSERT_EQ(trial.state, TrialState::complete) << trial.detail;
  EXPECT_EQ(postprocessor_.tests_streams(problem_), metric != problem_.task.window_metric);
  if (postprocessor_.tests_streams(problem_)) {
    EXPECT_EQ(trial.score, trial.measures.at(metric));
  }
  EXPECT_TRUE(study().test().figures.contains(metric));
  EXPECT_EQ(study().test().figures.contains(problem_.task.window_metric),
            postprocessor_.keeps_window_scores());
  EXPECT_GT(study().test().units.count, 0);
}

TEST_P(PostprocessorContract, AStreamGivesAResultEachStrideAndTheSameAfterAReset) {
  const Segment& segment = problem_.data.segments.at(0);
  const auto [length, stride] = study().deployment.window;
  const Bytes samples = program_input(problem_.data, segment, 0, segment.rows, {});
  const StreamRunner run = host_stream(program_);
  const std::vector<float> results = run(samples, {});
  const int width =
      program_.entry(program_.has(kFollowEntry) ? kFollowEntry : kRunEntry).graph.outputs.at(0)->type.count();
  EXPECT_EQ(results.size(), width * ((segment.rows - length) / stride + 1));
  EXPECT_EQ(run(samples, {}), results);
  for (const auto& [macro, place] : study().deployment.options.result_macros)
    EXPECT_LT(place, width) << macro;
}

TEST_P(PostprocessorContract, AStoredStudyIsShownWithNoData) {
  const std::unique_ptr<Postprocessor> fresh = windowed_kinds().at(GetParam()).postprocessor();
  EXPECT_EQ(!fresh->charts(study().test()).empty(), postprocessor_.tests_streams(problem_));
  EXPECT_EQ(fresh->charts({}), "");
  EXPECT_TRUE(study().test().figures.contains(problem_.handler.summary(study().results).leading_metric));
}

INSTANTIATE_TEST_SUITE_P(All, PostprocessorContract, every_windowed_kind(), name_of_kind);

}  // namespace

}  // namespace motesmith
