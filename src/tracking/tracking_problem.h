#pragma once

#include "problem/kind_handler.h"
#include "problem/problem.h"
#include "tracking/clips.h"
#include "tracking/track_rules.h"
#include "tracking/tracking_recipe.h"

namespace motesmith {

// What a tracking task reads, which its "model.backbone" may decide.
TrackingData tracking_data_for(const Task& task);

// The keys of ProgramSetup::details. Release 596f5bd had neither, so it stretched frames.
inline constexpr const char *kKeepsAspect = "keeps_aspect", *kScalesScores = "scales_scores";

// A task whose program takes frames, or their detections, and gives tracks.
struct TrackingProblem : Problem {
  TrackingProblem(Task given, const KindHandler& kind);

  Setup setup() const override;
  IdentityDetails identity_details() const override;
  std::vector<std::string> warnings() const override;
  const Space& space() const override { return recipe.space(); }
  std::vector<Point> starts(double work_limit) const override;
  Point affordable(const Point& start, double work_limit) const override;
  bool is_expensive() const override { return has_frames(); }
  std::string baseline_of(const Point& point) const override;
  ResourceBudget budget_at(const Point& point) const override;
  std::unique_ptr<Training> begin_training(const Point& point) const override;
  MeasurementJob measurement_job(const Point& point, const Program& program) const override;
  size_t test_runs() const override;
  TestRun test(const Deployment& deployment, int64_t device_runs) const override;

  // False if the user gives detections.
  bool has_frames() const { return !data.shape.empty(); }

  TrackingData data;
  TrackingRecipe recipe;
  TrackRules rules;
  // The refit has all the frames that are not for testing.
  std::vector<Clip> training_clips, validation_clips, refit_clips, test_clips;

 private:
  void choose_clips();
};

}  // namespace motesmith
