#pragma once

#include "windowed/input_ranges.h"
#include "problem/problem.h"
#include "windowed/front_ends/program_input.h"
#include "windowed/recipe.h"

namespace motesmith {

// A task whose program answers for each window: a class, an anomaly score or values, and then any rules.
struct WindowProblem : Problem {
  explicit WindowProblem(Task given);

  Setup setup() const override;
  IdentityDetails particulars() const override;
  std::vector<std::string> warnings() const override;
  std::vector<InputRange> input_ranges() const override { return input_ranges_of(data); }
  ResourceBudget budget_at(const Point& point) const override;
  const Space& space() const override { return recipe.space(); }
  Program untrained(const Point& point) const override;
  MeasurementJob job(const Point& point, const Program& program) const override;
  SearchProblem problem(Device* device, int jobs) const override;
  size_t test_runs() const override;
  TestRun test(const Deployment& deployment, int64_t device_runs) const override;

  TestResult test_windows(const Deployment& deployment, const std::vector<Window>& windows) const;
  ResourceBudget budget(int stride) const;
  bool has_outputs() const { return !recipe.rule_set().outputs().empty(); }
  bool can_stream() const { return data.medium != Medium::image; }
  // Rules and filters run only in a stream, whatever the task says.
  bool counts_state() const { return can_stream() && (task.streaming || has_outputs() || data.inertia); }

  Dataset data;
  std::vector<WindowShape> shapes;
  Dataset unlabelled;
  bool makes_faults;  // to validate on, since an anomaly task has none on its training side
  Recipe recipe;
  Threat threat;  // with no bounds unless the task has an attack
};

// The `run` entry's outputs, on the host, for windows of these segments of the problem's data.
std::vector<float> run_windows(const Program& program, const WindowProblem& problem,
                               std::span<const Segment> segments, std::span<const Window> windows,
                               int length);

}  // namespace motesmith
