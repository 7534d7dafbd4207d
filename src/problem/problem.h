#pragma once

#include "deploy/costing.h"
#include "deploy/deployment.h"
#include "problem/stored_programs.h"
#include "problem/training.h"
#include "task/task.h"
#include "trials/search_problem.h"

namespace motesmith {

// A winner's results on the host, and the workload on which the device must then give the same outputs.
struct TestRun {
  TestResult test_result;
  Workload workload;
};

// The key, in a study's identity, that says whether costs cover a whole stride or one call.
inline constexpr const char* kCostSpan = "the span of the costs";

// Throws an InputError if the task names none.
Board board_of(const Task& task);

class KindHandler;

// A task with its data and board loaded: everything but the point that a trial depends on.
struct Problem {
  Problem(Task given, const KindHandler& kind);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  virtual Setup setup() const = 0;
  virtual IdentityDetails identity_details() const = 0;
  virtual std::vector<std::string> warnings() const = 0;
  // This reads all the training data, so `setup` leaves it out.
  virtual std::vector<InputRange> input_ranges() const { return {}; }

  virtual const Space& space() const = 0;
  virtual Point with_defaults(const Point& point) const { return point; }
  // The points to try first.
  virtual std::vector<Point> starts(double work_limit) const = 0;
  // One of those, shrunk if need be so that it seems to fit, and can be trained within that work.
  virtual Point affordable(const Point& start, double /*work_limit*/) const { return start; }
  // True if its models take far longer to train than those of sensor signals do.
  virtual bool is_expensive() const = 0;
  // True if its leaders may be averaged.
  virtual bool has_ensembles() const { return false; }
  // True if a leading trial can be run again with more "training.epochs".
  virtual bool can_train_longer() const { return false; }
  // A quick guess, with no build. It may pass a point that does not fit.
  virtual bool seems_to_fit(const Point& /*point*/) const { return true; }

  virtual ResourceBudget budget_at(const Point& point) const = 0;
  virtual std::unique_ptr<Training> begin_training(const Point& point) const = 0;
  // A program of that point, ready to be measured on training data.
  virtual MeasurementJob measurement_job(const Point& point, const Program& program) const = 0;

  // Says why a trained program of that point must not ship, whatever its score and costs, or gives nothing.
  virtual std::string objection(const Point& /*point*/, const Program& /*program*/) const { return ""; }

  // The name of the simple method that the point is an instance of, or nothing.
  virtual std::string baseline_of(const Point& /*point*/) const { return ""; }
  // As SearchProblem::ensemble_of.
  virtual std::vector<int> ensemble_of(const std::vector<Member>& /*contenders*/) const { return {}; }
  // Returns the program that averages the members' outputs, and gives the trial its scores.
  virtual Program averaged(const std::vector<Member>& /*members*/, Trial& /*trial*/) const { return {}; }

  // How often the final test runs the program on the host.
  virtual size_t test_runs() const = 0;
  // How many cores share those runs.
  virtual int test_cores() const { return 1; }
  // Scores it on the test data. The workload for the device has about `device_runs` results.
  virtual TestRun test(const Deployment& deployment, int64_t device_runs) const = 0;

  // How many of this machine's cores it may use.
  int cores() const;
  // It depends on the point and not the trial's number, which under a time limit follows the order of
  // finishing.
  uint64_t seed_for(const Point& point) const;

  Task task;
  const KindHandler& handler;
  Board board;
  ResourceBudget limits;  // as the task and the board give them
  Goal goal;

 protected:
  // The program must keep up. With no limit on latency in the task, the time between results is the limit,
  // and with a longer one, the load may be at most the whole core. `rate_hz` is 0 if it is not known.
  ResourceBudget budget_for(int stride, double rate_hz, bool counts_state) const;
  // The part of the setup that every kind has.
  Setup common_setup(uint64_t data_hash, bool counts_state) const;
  // With no workload yet.
  MeasurementJob job_for(const Point& point, const Program& program) const;

 private:
  uint64_t estimator_hash_ = 0;
};

}  // namespace motesmith
