#pragma once

#include "pipeline/input_ranges.h"
#include "pipeline/problem.h"
#include "pipeline/program_input.h"
#include "recipes/feature_recipe.h"

namespace motesmith {

// A task whose program answers for each window: a class, an anomaly score or values, and then any rules.
struct WindowProblem : Problem {
  explicit WindowProblem(Task given);

  Setup setup() const override;
  Particulars particulars() const override;
  std::vector<std::string> warnings() const override;
  std::vector<InputRange> input_ranges() const override { return input_ranges_of(data); }
  Allowance allowance_at(const Point& point) const override;
  const Space& space() const override { return recipe.space(); }
  Program untrained(const Point& point) const override;
  Specimen specimen(const Point& point, const Program& program) const override;
  Campaign campaign(Device* device, int jobs) const override;
  size_t test_runs() const override;
  Examination examine(const Shipment& shipment, int64_t device_runs) const override;

  Verdict test_windows(const Shipment& shipment, const std::vector<Window>& windows) const;
  Allowance allowance(int stride) const;
  bool has_outputs() const { return !recipe.rulebook().outputs().empty(); }
  bool can_stream() const { return data.medium != Medium::image; }
  // Rules and filters run only in a stream, whatever the task says.
  bool counts_state() const { return can_stream() && (task.streaming || has_outputs() || data.imu); }

  Dataset data;
  std::vector<WindowShape> shapes;
  Dataset unlabelled;
  bool makes_faults;  // to validate on, since an anomaly task has none on its training side
  FeatureRecipe recipe;
  AttackOptions threat;  // with no bounds unless the task has an attack
};

// The `run` entry's outputs, on the host, for windows of these segments of the problem's data.
std::vector<float> run_windows(const Program& program, const WindowProblem& problem,
                               std::span<const Segment> segments, std::span<const Window> windows,
                               int length);

}  // namespace motesmith
