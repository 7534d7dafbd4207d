#pragma once

#include "pipeline/clips.h"
#include "pipeline/problem.h"
#include "recipes/tracking_recipe.h"

namespace motesmith {

// What a tracking task reads, which its "model.backbone" may decide.
TrackingData footage_for(const Task& task);

class TrackingProblem : public Problem {
 public:
  explicit TrackingProblem(Task given);

  Setup setup() const override;
  Particulars particulars() const override;
  std::vector<std::string> warnings() const override;
  Allowance allowance_at(const Point& point) const override;
  const Space& space() const override { return recipe_.space(); }
  Program untrained(const Point& point) const override;
  Specimen specimen(const Point& point, const Program& program) const override;
  Campaign campaign(Device* device, int jobs) const override;
  size_t test_runs() const override;
  Examination examine(const Shipment& shipment, int64_t device_runs) const override;

 private:
  bool detects() const { return !footage_.shape.empty(); }
  void choose_clips();
  Program program_at(const Point& point, const Graph& network) const;
  bool fits(const Program& program, Device* device, Trial& trial, const std::stop_token& cancel) const;
  Measures validated(const Program& program, const std::stop_token& cancel) const;
  Evaluation evaluated(const Point& point, Device* device, const std::stop_token& cancel) const;

  TrackingData footage_;
  TrackingRecipe recipe_;
  std::vector<Clip> training_, validation_;
};

}  // namespace motesmith
