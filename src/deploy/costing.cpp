#include "deploy/costing.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "base/stopwatch.h"
#include "base/units.h"
#include "compile/interpreter.h"
#include "compile/stream/stream_forms.h"
#include "deploy/stream_runner.h"
#include "graph/op.h"

namespace motesmith {
namespace {

// A slow program runs this far past its limit, so that the search learns by how much it misses.
constexpr double kOverrun = 4;
// Building and running a program takes about as long as this many multiplications in training.
constexpr double kMeasuringWork = 3e9;
// A program with more constants than this is not built if it cannot fit the flash.
constexpr int64_t kQuickConstantBytes = 128 * 1024;

int64_t constant_bytes(const Program& program) {
  int64_t bytes = 0;
  for (const Value& node : schedule(program.entry(kRunEntry).graph))
    bytes += node->data ? node->type.bytes() : 0;
  return bytes;
}

// Flags other than the core's and the level of optimisation may fold constants into code, or move them to
// RAM.
bool leaves_constants_alone(const Board& board) {
  return std::ranges::all_of(board.compiler_flags, [](std::string_view flag) {
    return flag.starts_with("-m") || flag.starts_with("-O");
  });
}

// The cycles after which a run is cut off, or 0 for no limit.
int64_t cycle_limit(const ResourceBudget& budget) {
  double seconds = budget.latency_s.value_or(INFINITY);
  if (budget.load) seconds = std::min(seconds, *budget.load * budget.period_s);
  // A limit on energy bounds the time only if energy is worked out from the board's power.
  if (const auto energy = budget.energy_uj; energy && !budget.estimator && !budget.board.meter)
    seconds = std::min(seconds, *energy / (budget.board.power_mw * 1e3));
  const double cycles = kOverrun * seconds * static_cast<double>(budget.board.clock_hz);
  // Even the tightest limit lets a small program finish, and show what it does take.
  return cycles < 1e9 ? std::max<int64_t>(static_cast<int64_t>(cycles), 1'000'000) : 0;
}

// Sets the latency, the energy and the load from the cycles.
void set_times(const ResourceBudget& budget, Costs& costs) {
  costs.latency_s = budget.board.seconds(costs.cycles);
  costs.energy_uj = budget.board.microjoules(costs.stride_cycles);
  costs.cpu_load = budget.period_s > 0 ? budget.board.seconds(costs.stride_cycles) / budget.period_s : 0;
}

void set_state(const ResourceBudget& budget, Costs& costs) {
  if (costs.includes_state) costs.ram_bytes -= costs.state_bytes;
  costs.has_room_to_stream = costs.ram_bytes + costs.state_bytes <= budget.board.ram_bytes;
  costs.includes_state = budget.counts_state && costs.state_bytes > 0;
  if (costs.includes_state) costs.ram_bytes += costs.state_bytes;
  costs.block = budget.block;
}

void set_against_limits(const ResourceBudget& budget, const Costs& costs, Costing& costing) {
  costing.costs = costs;
  const auto bytes = [](double value) { return format_bytes(static_cast<int64_t>(value)); };
  const auto percentage = [](double share) { return fmt::format("{:.4g}%", 100 * share); };
  const char* at_least = costing.is_cut_off ? "over " : "";
  const char* at_most = !costing.is_cut_off && costs.energy_high_uj > 0 ? "up to " : at_least;
  const std::string ram_note =
      (costs.includes_state ? fmt::format(" with {} of streaming state", format_bytes(costs.state_bytes))
                            : "") +
      (costs.cycles == 0 ? fmt::format(" and up to {} of stack", format_bytes(kStackBytes)) : "");
  const struct {
    const char* name;
    double used;
    std::optional<double> limit;
    std::string (*format)(double);
    std::string before, after;  // the words around the amount in a message
  } limits[] = {{"RAM", static_cast<double>(costs.ram_bytes), budget.ram_bytes, bytes, "", ram_note},
                {"flash", static_cast<double>(costs.flash_bytes), budget.flash_bytes, bytes},
                // The slowest call can be the longer of the two, since it starts with empty caches.
                {"latency", std::max(costs.latency_s, costs.stride_s()), budget.latency_s, format_seconds,
                 at_least, costs.stride_cycles > costs.cycles ? " for all the calls of a stride" : ""},
                {"energy", std::max(costs.energy_uj, costs.energy_high_uj), budget.energy_uj,
                 format_microjoules, at_most},
                {"parameters", static_cast<double>(costs.parameter_bytes), budget.parameter_bytes, bytes},
                {"load", costs.cpu_load, budget.load, percentage, at_least, " of the core"}};
  double worst = 1;
  for (const auto& [name, used, limit, format, before, after] : limits) {
    if (!limit || used == 0) continue;
    const double share = costing.usage[name] = used / *limit;
    if (share <= worst) continue;
    worst = share;
    costing.excess = fmt::format("{}: needs {}{}{}, and the limit is {}", name, before, format(used), after,
                                 format(*limit));
  }
}

// Makes the workload feed the program as the budget says that firmware will: as windows, or as a stream in
// blocks.
void adapt_stream(const ResourceBudget& budget, const Program& program, Workload& workload) {
  Bytes& stream = workload.stream;
  if (stream.empty()) return;
  if (!budget.counts_state) {
    if (workload.windows.empty()) workload.windows.push_back(stream);
    stream.clear();
    return;
  }
  workload.block = budget.block;
  // A stream reaches its steady cost only between its first result and its second.
  const size_t window = program.entry(kRunEntry).graph.inputs.at(0)->type.shape[0];
  const size_t samples = program.stride > 0 ? window + program.stride : 2;
  workload.stream_calls_run = !slides(program);
  const size_t given = stream.size();
  stream.resize(std::max(given, samples * program.entry(kPushEntry).graph.inputs.at(0)->type.bytes()));
  for (size_t at = given; at < stream.size(); ++at) stream[at] = stream[at - given];
}

bool matches_host(const Program& program, const Workload& workload, const Measurement& measured,
                  double& window_s) {
  Interpreter host(compile(program));
  std::vector<Bytes> window_outputs;
  for (const Bytes& window : workload.windows) {
    const Stopwatch watch;
    host.call(kRunEntry, window.data());

    window_s = window_outputs.empty() ? watch.seconds() : std::min(window_s, watch.seconds());
    window_outputs.push_back(to_bytes(host.output()));
  }
  if (workload.stream.empty()) return window_outputs == measured.window_outputs;
  Bytes results;
  for (const Bytes& result : measured.stream_outputs)
    results.insert(results.end(), result.begin(), result.end());
  return window_outputs == measured.window_outputs &&
         results == stream_results(host, program, workload.stream, workload.fixes);
}

// Gives the layers of a whole stride, or of one run if nothing was streamed.
std::vector<LayerCost> measured_layers(const Executable& executable, const Workload& workload,
                                       const Measurement& measured) {
  if (workload.stream.empty()) return layer_costs({&executable.routine(kRunEntry)}, measured.call_cycles);
  std::vector<LayerCost> layers = layer_costs(executable.stride_routines(), measured.call_cycles);
  if (!measured.call_cycles.empty()) add_gathering(layers, measured.stride_cycles);
  return layers;
}

Estimate priced_estimate(const ResourceBudget& budget, const Program& program) {
  Estimate estimate = estimate_costs(program, budget.board, budget.counts_state, budget.block);
  set_state(budget, estimate.costs);
  set_times(budget, estimate.costs);
  if (budget.estimator && estimate.run_share >= kLeastRunShare)
    price_by_estimator(*budget.estimator, program, estimate.run_share, estimate.costs);
  return estimate;
}

}  // namespace

ResourceBudget budget_on(const Board& board, const Limits& limits) {
  return {.board = board,
          .ram_bytes = std::min(limits.ram_bytes.value_or(board.ram_bytes), board.ram_bytes),
          .flash_bytes = std::min(limits.flash_bytes.value_or(board.flash_bytes), board.flash_bytes),
          .latency_s = limits.latency_s,
          .energy_uj = limits.energy_uj,
          .parameter_bytes = limits.parameter_bytes};
}

bool fits_by_estimate(const ResourceBudget& budget, const Program& program, int64_t growth_bytes) {
  Costs costs = priced_estimate(budget, program).costs;
  costs.flash_bytes += growth_bytes;
  costs.parameter_bytes += growth_bytes;
  return worst_usage(usage_of(budget, costs)) <= 1;
}

Costs costs_under(const ResourceBudget& budget, Costs costs) {
  const bool streamed = costs.includes_state;
  const bool is_fed_alike = !costs.lacks_stride() && costs.block == budget.block;
  set_state(budget, costs);
  if (!costs.includes_state) {
    costs.stride_cycles = costs.cycles;
  } else if (costs.cycles > 0 && !(streamed && is_fed_alike)) {
    costs.stride_cycles = costs.cycles + push_call_cycles(budget.stride, budget.block);
  }
  set_times(budget, costs);
  costs.energy_method = kByPower;
  costs.energy_high_uj = costs.idle_uj = 0;
  costs.out_of_distribution.clear();
  return costs;
}

Measures usage_of(const ResourceBudget& budget, const Costs& costs) {
  Costing costing;
  set_against_limits(budget, costs, costing);
  return costing.usage;
}

bool record_costs(const Costing& costing, Trial& trial) {
  trial.costs = costing.costs;
  trial.usage = costing.usage;
  trial.estimate_fits = costing.estimate_fits;
  trial.work += kMeasuringWork;
  const std::string fault =
      costing.differs_from_host ? "the device's outputs differ from the host's" : costing.fault;
  if (costing.excess.empty() && fault.empty()) return true;
  trial.state = costing.excess.empty() ? TrialState::failed : TrialState::infeasible;
  trial.detail = costing.excess.empty() ? fault : costing.excess;
  return false;
}

std::unique_ptr<Device> open_device(const Board& board, bool is_physical, const Notifier& tell) {
  return is_physical ? open_board(board, temporary_root(), tell) : open_emulator(board, temporary_root());
}

std::unique_ptr<Device> device_for(const Board& board) {
  return has_toolchain(board) ? open_device(board, false, {}) : nullptr;
}

std::string estimate_warning(const Board& board) {
  return fmt::format(
      "the cross-compiler for {} is not installed, so costs are only estimated and nothing is run on the "
      "emulator. `motesmith doctor` says how to install it",
      board.name);
}

Program for_device(Program program, const Target& target, int64_t ram_bytes, bool counts_state,
                   OptimiseOptions options) {
  ram_bytes -= kStackBytes;
  const bool streams = counts_state && program.stride > 0;
  if (counts_state && !streams) ram_bytes -= compile(program).state_bytes();
  options.target = target;
  options.workspace_bytes = static_cast<int>(std::clamp<int64_t>(ram_bytes, 0, INT_MAX));
  if (streams) return optimise_stream(program, options);
  for (Entry& entry : program.entries) {
    if (entry.name == kRunEntry) entry.graph = optimise(entry.graph, options);
  }
  return program;
}

Workload workload_of(const Program& program, const Bytes& window) {
  if (!program.has(kPushEntry)) return {.windows = {window}};
  Workload workload{.stream = window};
  if (program.has(kFixEntry)) {
    const int length = program.entry(kRunEntry).graph.inputs.at(0)->type.rows();
    workload.fixes = {{length, Bytes(program.entry(kFixEntry).graph.inputs.at(0)->type.bytes())}};
  }
  return workload;
}

Costing cost_program(const ResourceBudget& budget, Device* device, const Program& program,
                     const ExportOptions& options, Workload workload) {
  Costing costing;
  Estimate estimate = priced_estimate(budget, program);
  set_against_limits(budget, estimate.costs, costing);
  const bool estimate_fits = costing.estimate_fits = costing.excess.empty();
  // Constants that are stored once for several steps may fit after all.
  if (!device || (constant_bytes(program) > std::max(budget.flash_bytes, kQuickConstantBytes) &&
                  estimate.costs.flash_bytes > budget.flash_bytes)) {
    costing.layers = std::move(estimate.layers);
    return costing;
  }
  costing = {.estimate_fits = estimate_fits};
  adapt_stream(budget, program, workload);
  workload.ram_limit_bytes = budget.ram_bytes;
  workload.flash_limit_bytes = budget.flash_bytes;
  // While the first window fills, one call can do the work of every stride in a block.
  const int strides_in_block = (workload.block - 1) / std::max(program.stride, 1) + 1;
  if (workload.cycle_limit == 0) workload.cycle_limit = cycle_limit(budget) * strides_in_block;
  workload.wants_energy = true;
  const std::vector<TextFile> sources =
      export_c(program, options, leaves_constants_alone(budget.board) ? &workload.blanks : nullptr);
  const Measurement measured = device->measure(sources, workload);
  costing.is_cut_off = measured.outcome == Outcome::out_of_cycles;
  if (measured.outcome != Outcome::compile_error) {
    const int64_t cycles =
        costing.is_cut_off ? std::max(measured.cycles, workload.cycle_limit) : measured.cycles;
    Costs costs{.ram_bytes = measured.ram_bytes(),
                .flash_bytes = measured.flash_bytes,
                .state_bytes = measured.state_bytes,
                .cycles = cycles,
                .source = std::string(device->cost_source()),
                .parameter_bytes = estimate.costs.parameter_bytes,
                .stride_cycles = costing.is_cut_off ? cycles : measured.stride_cycles};
    set_state(budget, costs);
    set_times(budget, costs);
    const double run_share = measured.run_share();
    costing.metered = measured.energy;
    if (measured.energy) {
      price_by_meter(*measured.energy, run_share, costs);
    } else if (budget.estimator && measured.outcome == Outcome::ran && run_share >= kLeastRunShare) {
      price_by_estimator(*budget.estimator, program, run_share, costs);
    }
    set_against_limits(budget, costs, costing);
  }
  if (measured.outcome == Outcome::ran) {
    costing.differs_from_host = !matches_host(program, workload, measured, costing.host_window_s);
    costing.layers = measured_layers(compile(program), workload, measured);
  } else if (costing.excess.empty()) {
    (measured.outcome == Outcome::too_large ? costing.excess : costing.fault) = measured.detail;
  }
  return costing;
}

Costing MeasurementJob::cost(Device* device, const std::stop_token& cancel,
                             const std::vector<Bytes>& windows) const {
  Workload whole = workload;
  whole.windows.insert(whole.windows.begin(), windows.begin(), windows.end());
  const bool prices_run = budget.estimator || budget.board.meter;
  if (prices_run && whole.windows.empty()) whole.windows.push_back(window);
  whole.cancel = cancel;
  return cost_program(budget, device, program, options, std::move(whole));
}

}  // namespace motesmith
