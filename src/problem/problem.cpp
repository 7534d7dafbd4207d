#include "problem/problem.h"

#include <fmt/core.h>

#include <climits>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "problem/kind_handler.h"

namespace motesmith {

Board board_of(const Task& task) {
  if (!task.board.empty()) return load_board(task.board);
  throw InputError("--board", "no board is given",
                   "Add --board, or set target.board. `motesmith boards` lists them.");
}

Problem::Problem(Task given, const KindHandler& kind)
    : task(std::move(given)), handler(kind), board(board_of(task)), limits(budget_on(board, task.limits)) {
  task.data.cores = cores();
  if (task.uses_estimator) limits.estimator = estimator_of(board);
  if (limits.estimator) estimator_hash_ = hash_text(read_file(board.estimator));
}

int Problem::cores() const { return std::min(task.search.jobs.value_or(INT_MAX), available_cores()); }

uint64_t Problem::seed_for(const Point& point) const {
  uint64_t seed = task.search.strategy.seed;
  for (const auto& [name, value] : point) seed = hash_text(name + "=" + to_string(value), seed);
  return seed;
}

ResourceBudget Problem::budget_for(int stride, double rate_hz, bool counts_state) const {
  ResourceBudget budget = limits;
  budget.counts_state = counts_state;
  budget.stride = stride;
  budget.block = task.block;
  budget.load = task.limits.load;
  if (rate_hz == 0) {
    if (!budget.load) return budget;
    throw InputError("the limit on load", "the data has no rate, so the time between results is not known",
                     "Set data.rate_hz, or limit the latency in place of --load or target.load.");
  }
  budget.period_s = stride / rate_hz;
  if (!budget.latency_s) budget.latency_s = budget.period_s;
  if (!budget.load && *budget.latency_s > budget.period_s) budget.load = 1;
  return budget;
}

Setup Problem::common_setup(uint64_t data_hash, bool counts_state) const {
  std::map<std::string, std::string> identity{
      {kDataHash, hash_digits(data_hash)},
      {kBoardHash, fmt::format("{} ({})", hash_digits(board.hash), board.name)},
      {"the RAM limit", fmt::format("{} bytes", limits.ram_bytes)},
      {"the flash limit", fmt::format("{} bytes", limits.flash_bytes)},
      {"the source of costs", task.measure_on == MeasureOn::board ? "the board"
                              : has_toolchain(board)              ? "the emulator"
                                                                  : "estimates, with no cross-compiler"},
      {"the seed", std::to_string(task.search.strategy.seed)},
      {"objective.metric", task.metric},
      {"the objective", to_string(goal)}};
  if (task.measure_on == MeasureOn::board && board.meter) identity["the source of energy"] = "the meter";
  if (limits.estimator) identity["a hash of the estimator"] = hash_digits(estimator_hash_);
  if (!task.command.empty()) identity["objective.command"] = join(task.command, " ");
  if (task.limits.parameter_bytes)
    identity["the parameter limit"] = fmt::format("{} bytes", *task.limits.parameter_bytes);
  if (task.limits.latency_s) identity["the latency limit"] = fmt::format("{:g} s", *task.limits.latency_s);
  if (task.limits.energy_uj) identity["the energy limit"] = fmt::format("{:g} uJ", *task.limits.energy_uj);
  if (task.limits.load) identity["the load limit"] = fmt::format("{:g}%", 100 * *task.limits.load);
  if (counts_state) identity[kCostSpan] = "a whole stride";
  if (task.block > 1) identity["target.block"] = std::to_string(task.block);
  for (const auto& [name, value] : task.kind_values) identity[name] = to_string(value);
  for (const auto& [name, given] : task.overrides) identity[name] = to_string(given.domain);
  return {.identity = identity,
          .metric = task.metric,
          .goal = goal,
          .program = ProgramSetup{
              .kind = task.kind->name,
              .board = is_board_path(task.board) ? fs::absolute(task.board).string() : task.board,
              .board_name = board.name,
              .target = target_for(board),
              .ram_limit_bytes = limits.ram_bytes,
              .flash_limit_bytes = limits.flash_bytes,
              .parameter_limit_bytes = task.limits.parameter_bytes.value_or(0),
              .counts_state = counts_state,
              .battery = task.battery}};
}

MeasurementJob Problem::job_for(const Point& point, const Program& program) const {
  const ResourceBudget budget = budget_at(point);
  return {budget, for_device(program, target_for(board), budget.ram_bytes, budget.counts_state),
          handler.export_options(setup().program.value(), program, budget.stride)};
}

}  // namespace motesmith
