#include "problem/final_test.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "deploy/costing.h"
#include "problem/stored_programs.h"

namespace motesmith {
namespace {

constexpr int64_t kFewestDeviceWindows = 2;

// A measured figure is not given up for an emulated one.
Costs worse_of(const Costs& a, const Costs& b) {
  if (a.source == "measured" && b.source != a.source) return a;
  // The energy and the load go with the stride.
  Costs worse = b.stride_cycles > a.stride_cycles ? b : a;
  worse.ram_bytes = std::max(a.ram_bytes, b.ram_bytes);
  worse.cycles = std::max(a.cycles, b.cycles);
  worse.latency_s = std::max(a.latency_s, b.latency_s);
  return worse;
}

// Measures the first leader that has not yet run on the board, and says whether there was one.
bool measure_a_finalist(const Problem& problem, Study& study, const Results& results, Device* board,
                        std::set<int>& visited) {
  std::vector<Trial> leaders = ranked(problem.goal, results.trials);
  leaders.resize(std::min<size_t>(leaders.size(), kBoardFinalists));
  if (results.best) leaders.push_back(*results.best);
  const auto unmeasured = std::ranges::find_if(leaders, [&](const Trial& trial) {
    const bool lacks_meter = problem.board.meter && trial.costs->energy_method != kByMeter;
    return (trial.costs->source != "measured" || lacks_meter) && !visited.contains(trial.number);
  });
  if (unmeasured == leaders.end()) return false;
  Trial& trial = *unmeasured;
  visited.insert(trial.number);
  const Deployment deployment = load_deployment(study, trial.number, problem.handler);
  const MeasurementJob job = problem.measurement_job(trial.params, deployment.trained);
  record_costs(job.cost(board, {}, {job.window}), trial);
  apply_limits(problem.goal, trial);
  study.amend(trial);
  return true;
}

TestResult test_trial(const Problem& problem, const Trial& trial, const Deployment& deployment,
                      Device* device, int64_t device_cycles) {
  // A whole window can take far longer than any call of a stream.
  const Program& program = deployment.program;
  const int64_t run_cycles =
      slides(program) ? estimated_cycles(program.entry(kRunEntry).graph, target_for(problem.board)) : 0;
  auto [test_result, workload] = problem.test(
      deployment, std::max(device_cycles / (run_cycles + trial.costs->cycles), kFewestDeviceWindows));
  const Costing costing = cost_program(problem.budget_at(trial.params), device, deployment.program,
                                       deployment.options, std::move(workload));
  test_result.costs = worse_of(*trial.costs, costing.costs.value_or(*trial.costs));
  if (!device) test_result.device_windows = 0;
  test_result.device_matches_host = device && !costing.differs_from_host;
  test_result.objection = costing.excess + costing.fault;
  if (!test_result.objection.empty()) return test_result;
  ensure(!costing.differs_from_host, "the device gives the host's outputs, bit for bit");
  for (const LayerCost& layer : costing.layers) {
    test_result.layers.push_back(
        {layer.name, layer.result, layer.cycles, layer.constant_bytes, layer.ram_bytes});
  }
  return test_result;
}

// Tests the first complete trial of each simple method, on the host alone.
void add_baselines(const Problem& problem, const Study& study, const Results& results, TestResult& test) {
  for (const Trial& trial : results.trials) {
    const std::string name =
        trial.state == TrialState::complete && !trial.is_derived() ? problem.baseline_of(trial.params) : "";
    if (name.empty() || std::ranges::count(test.baselines, name, &Baseline::name) > 0) continue;
    test.baselines.push_back(
        {name, *trial.score,
         trial.number == results.best->number
             ? test.figures
             : problem.test(load_deployment(study, trial.number, problem.handler), 0).test_result.figures});
  }
}

}  // namespace

Results test_winner(const Problem& problem, Study& study, Device* device, int64_t device_cycles) {
  for (std::set<int> visited;;) {
    Results results = read_results(study);
    if (problem.task.measure_on == MeasureOn::finalists &&
        measure_a_finalist(problem, study, results, device, visited))
      continue;
    if (!results.best)
      explain_no_winner(results, "Search for longer, or change the task's [model] and [training] settings.");
    if (results.test_result) return results;
    const Trial& best = *results.best;
    TestResult test = test_trial(problem, best, load_deployment(study, best.number, problem.handler), device,
                                 device_cycles);
    if (test.objection.empty()) add_baselines(problem, study, results, test);
    study.add(best.number, test);
  }
}

}  // namespace motesmith
