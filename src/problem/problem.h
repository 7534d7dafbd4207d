#pragma once

#include "trials/search_problem.h"
#include "deploy/costing.h"
#include "problem/stored_programs.h"
#include "task/task.h"

namespace motesmith {

// A winner's results on the host, and what the device must then answer alike.
struct TestRun {
  TestResult test_result;
  Workload workload;
};

// Names, in a study's identity, what the costs of a program that can stream cover.
inline constexpr const char* kCostSpan = "the span of the costs";

// Throws an InputError if the task names none.
Board board_of(const Task& task);

// A task with its data and board loaded: everything but the point that a trial depends on.
struct Problem {
  explicit Problem(Task given);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  virtual Setup setup() const = 0;
  virtual IdentityDetails particulars() const = 0;
  virtual std::vector<std::string> warnings() const = 0;
  virtual std::vector<InputRange> input_ranges() const { return {}; }
  virtual ResourceBudget budget_at(const Point& point) const = 0;
  virtual const Space& space() const = 0;
  // With random constants, which cost what trained ones do.
  virtual Program untrained(const Point& point) const = 0;
  // A program of that point, ready to be measured on training data.
  virtual MeasurementJob job(const Point& point, const Program& program) const = 0;
  // Its space, its starts and how a trial runs. `device` is null where costs are estimated.
  virtual SearchProblem problem(Device* device, int jobs) const = 0;
  // How often testing runs the program on the host.
  virtual size_t test_runs() const = 0;
  // On the test data. The workload has about `device_runs` results.
  virtual TestRun test(const Deployment& deployment, int64_t device_runs) const = 0;

  // By the point and not the trial's number, which under a time limit depends on the order of finishing.
  uint64_t seed_for(const Point& point) const;

  Task task;
  Board board;
  ResourceBudget limits;  // as the task and the board give them
  Goal goal;

 protected:
  // The program must keep up: with no limit on latency in the task, the time between results is the limit,
  // and with a longer one, the load may be at most the whole core. `rate_hz` is 0 if it is not known.
  ResourceBudget budget_for(int stride, double rate_hz, bool counts_state) const;
  // What every kind has.
  Setup common_setup(uint64_t data_hash, bool counts_state) const;

 private:
  uint64_t estimator_hash_ = 0;
};

}  // namespace motesmith
