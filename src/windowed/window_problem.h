#pragma once

#include "problem/problem.h"
#include "windowed/front_ends/program_input.h"
#include "windowed/input_ranges.h"
#include "windowed/recipe.h"

namespace motesmith {

class FeatureCache;

// A task whose program answers for each window. Its front end follows from the data, and its head and
// postprocessor from the kind of task.
struct WindowProblem : Problem {
  WindowProblem(Task given, const KindHandler& kind, std::unique_ptr<OutputHead> own_head,
                std::unique_ptr<Postprocessor> after);
  ~WindowProblem() override;

  Setup setup() const override;
  IdentityDetails identity_details() const override;
  std::vector<std::string> warnings() const override;
  std::vector<InputRange> input_ranges() const override;
  const Space& space() const override { return recipe.space(); }
  Point with_defaults(const Point& point) const override { return recipe.with_defaults(point); }
  std::vector<Point> starts(double work_limit) const override;
  Point affordable(const Point& start, double work_limit) const override;
  bool is_expensive() const override { return recipe.front_end().traits.is_expensive; }
  bool can_train_longer() const override { return !task.overrides.contains("training.epochs"); }
  bool has_ensembles() const override;
  std::string baseline_of(const Point& point) const override { return baseline_name(point); }
  std::vector<int> ensemble_of(const std::vector<Member>& contenders) const override;
  Program averaged(const std::vector<Member>& members, Trial& trial) const override;
  bool seems_to_fit(const Point& point) const override;
  ResourceBudget budget_at(const Point& point) const override;
  std::unique_ptr<Training> begin_training(const Point& point) const override;
  MeasurementJob measurement_job(const Point& point, const Program& program) const override;
  std::string objection(const Point& point, const Program& program) const override;
  size_t test_runs() const override;
  int test_cores() const override;
  TestRun test(const Deployment& deployment, int64_t device_runs) const override;

  // With the seed that its trial gives it.
  Candidate candidate_at(const Point& point) const { return recipe.build(point, seed_for(point)); }
  bool can_stream() const { return recipe.front_end().traits.streams; }
  // A postprocessor's steps run only in a stream, whatever the task says.
  bool counts_state() const { return can_stream() && (task.streaming || postprocessor->adds_steps(*this)); }

  std::unique_ptr<OutputHead> head;
  std::unique_ptr<Postprocessor> postprocessor;
  Dataset data;
  std::vector<WindowShape> shapes;
  Dataset unlabelled;
  bool makes_faults;  // a one-class task with no anomalies in its training data validates on simulated ones
  Recipe recipe;
  AttackOptions attack_options;            // with no bounds unless the task has an attack
  std::unique_ptr<FeatureCache> features;  // that trials share; it changes only the time that they take
};

// The task's rules with all their params at the low end, and at the high end. A size that a param gives may
// be wrong at only one of them, and this then throws an InputError. Empty if the task has no rules.
std::vector<rules::Translation> rules_at_extremes(const WindowProblem& problem);

// The `run` entry's outputs, on the host, for windows of these segments of the problem's data.
std::vector<float> run_windows(const Program& program, const WindowProblem& problem,
                               std::span<const Segment> segments, std::span<const Window> windows,
                               int length);

}  // namespace motesmith
