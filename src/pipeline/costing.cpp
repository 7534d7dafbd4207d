#include "pipeline/costing.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "base/units.h"
#include "compile/interpreter.h"
#include "graph/op.h"
#include "pipeline/stream_runner.h"

namespace motesmith {
namespace {

constexpr std::array kLimitNames{"RAM", "flash", "latency", "energy", "parameters"};
// A slow program runs this far past its limit, so that the search learns by how much it misses.
constexpr double kOverrun = 4;
// Building and running a program takes about as long as this many multiplications in training.
constexpr double kMeasuringWork = 3e9;
// Compiling more constants than this takes seconds, which a program that cannot fit does not get.
constexpr int64_t kQuickConstantBytes = 128 * 1024;

int64_t constant_bytes(const Program& program) {
  int64_t bytes = 0;
  for (const Value& node : schedule(program.entry(kRunEntry).graph))
    bytes += node->data ? node->type.bytes() : 0;
  return bytes;
}

// 0 for none.
int64_t cycle_limit(const Allowance& allowance) {
  double seconds = allowance.latency_s.value_or(INFINITY);
  // Only where the board's power prices the energy does that bound the time.
  if (const auto energy = allowance.energy_uj; energy && !allowance.estimator && !allowance.board.meter)
    seconds = std::min(seconds, *energy / (allowance.board.power_mw * 1e3));
  const double cycles = kOverrun * seconds * static_cast<double>(allowance.board.clock_hz);
  // Even the tightest limit lets a small program finish, and show what it does take.
  return cycles < 1e9 ? std::max<int64_t>(static_cast<int64_t>(cycles), 1'000'000) : 0;
}

void set_against_limits(const Allowance& allowance, const Costs& costs, Costing& costing) {
  costing.costs = costs;
  const auto bytes = [](double value) { return format_bytes(static_cast<int64_t>(value)); };
  const int64_t ram = costs.ram_bytes + (allowance.counts_state ? costs.state_bytes : 0);
  const struct {
    double used;
    std::optional<double> limit;
    std::string (*format)(double);
  } limits[] = {{static_cast<double>(ram), allowance.ram_bytes, bytes},
                {static_cast<double>(costs.flash_bytes), allowance.flash_bytes, bytes},
                {costs.latency_s, allowance.latency_s, format_seconds},
                {std::max(costs.energy_uj, costs.energy_high_uj), allowance.energy_uj, format_microjoules},
                {static_cast<double>(costs.parameter_bytes), allowance.parameter_bytes, bytes}};
  double worst = 1;
  for (size_t i = 0; i < kLimitNames.size(); ++i) {
    const auto& [used, limit, format] = limits[i];
    if (!limit || used == 0) continue;
    const double share = costing.usage[kLimitNames[i]] = used / *limit;
    if (share <= worst) continue;
    worst = share;
    const char* over = costing.is_cut_off && (i == 2 || i == 3) ? "over "
                       : i == 3 && costs.energy_high_uj > 0     ? "up to "
                                                                : "";
    const bool lacks_stack = i == 0 && costs.cycles == 0;
    costing.excess = fmt::format("{}: needs {}{}{}, and the limit is {}", kLimitNames[i], over, format(used),
                                 lacks_stack ? fmt::format(" and up to {} of stack", bytes(kStackBytes)) : "",
                                 format(*limit));
  }
}

bool matches_host(const Program& program, const Workload& workload, const Measurement& measured,
                  double& window_s) {
  Interpreter host(compile(program));
  std::vector<Bytes> window_outputs;
  for (const Bytes& window : workload.windows) {
    const auto start = std::chrono::steady_clock::now();
    host.call(kRunEntry, window.data());
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    window_s = window_outputs.empty() ? took.count() : std::min(window_s, took.count());
    window_outputs.push_back(to_bytes(host.output()));
  }
  if (workload.stream.empty()) return window_outputs == measured.window_outputs;
  Bytes results;
  for (const Bytes& result : measured.stream_outputs)
    results.insert(results.end(), result.begin(), result.end());
  return window_outputs == measured.window_outputs &&
         results == to_bytes(host_stream(program)(workload.stream, workload.fixes));
}

Estimate priced_estimate(const Allowance& allowance, const Program& program) {
  Estimate estimate = estimate_costs(program, allowance.board);
  if (allowance.estimator && estimate.run_share >= kLeastRunShare)
    price_by_estimator(*allowance.estimator, program, estimate.run_share, estimate.costs);
  return estimate;
}

}  // namespace

Allowance allowance_on(const Board& board, const Limits& limits) {
  return {.board = board,
          .ram_bytes = std::min(limits.ram_bytes.value_or(board.ram_bytes), board.ram_bytes),
          .flash_bytes = std::min(limits.flash_bytes.value_or(board.flash_bytes), board.flash_bytes),
          .latency_s = limits.latency_s,
          .energy_uj = limits.energy_uj,
          .parameter_bytes = limits.parameter_bytes};
}

bool fits_by_estimate(const Allowance& allowance, const Program& program, int64_t growth_bytes) {
  Costs costs = priced_estimate(allowance, program).costs;
  costs.flash_bytes += growth_bytes;
  costs.parameter_bytes += growth_bytes;
  return worst_usage(usage_of(allowance, costs)) <= 1;
}

Measures usage_of(const Allowance& allowance, const Costs& costs) {
  Costing costing;
  set_against_limits(allowance, costs, costing);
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

std::unique_ptr<Device> open_device(const Board& board, bool is_physical, const Teller& tell) {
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

Program for_device(Program program, int64_t ram_bytes, bool counts_state, OptimiseOptions options) {
  ram_bytes -= kStackBytes;
  if (counts_state) {
    for (const auto& [name, type] : compile(program).variables()) ram_bytes -= type.bytes();
  }
  options.workspace_bytes = static_cast<int>(std::clamp<int64_t>(ram_bytes, 0, INT_MAX));
  for (Entry& entry : program.entries) {
    if (entry.name == kRunEntry) entry.graph = optimise(entry.graph, options);
  }
  return program;
}

Costing cost_program(const Allowance& allowance, Device* device, const Program& program,
                     const ExportOptions& options, Workload workload) {
  Costing costing;
  Estimate estimate = priced_estimate(allowance, program);
  set_against_limits(allowance, estimate.costs, costing);
  const bool estimate_fits = costing.estimate_fits = costing.excess.empty();
  // Constants that are stored once for several steps may fit after all.
  if (!device || (constant_bytes(program) > std::max(allowance.flash_bytes, kQuickConstantBytes) &&
                  estimate.costs.flash_bytes > allowance.flash_bytes)) {
    costing.layers = std::move(estimate.layers);
    return costing;
  }
  costing = {.estimate_fits = estimate_fits};
  const bool streams = estimate.costs.has_room_to_stream;
  if (!streams && !allowance.counts_state) {
    if (workload.windows.empty()) workload.windows.push_back(workload.stream);
    workload.stream.clear();
  }
  workload.ram_limit_bytes = allowance.ram_bytes;
  workload.flash_limit_bytes = allowance.flash_bytes;
  if (workload.cycle_limit == 0) workload.cycle_limit = cycle_limit(allowance);
  workload.wants_energy = true;
  const Measurement measured = device->measure(export_c(program, options), workload);
  costing.is_cut_off = measured.outcome == Outcome::out_of_cycles;
  if (measured.outcome != Outcome::compile_error) {
    const int64_t cycles =
        costing.is_cut_off ? std::max(measured.cycles, workload.cycle_limit) : measured.cycles;
    Costs costs{measured.ram_bytes(),
                measured.flash_bytes,
                measured.state_bytes,
                cycles,
                allowance.board.seconds(cycles),
                allowance.board.microjoules(cycles),
                std::string(device->cost_source()),
                estimate.costs.parameter_bytes,
                streams};
    const double run_share = measured.run_share();
    costing.metered = measured.energy;
    if (measured.energy) {
      price_by_meter(*measured.energy, run_share, costs);
    } else if (allowance.estimator && measured.outcome == Outcome::ran && run_share >= kLeastRunShare) {
      price_by_estimator(*allowance.estimator, program, run_share, costs);
    }
    set_against_limits(allowance, costs, costing);
  }
  if (measured.outcome == Outcome::ran) {
    costing.differs_from_host = !matches_host(program, workload, measured, costing.host_window_s);
    costing.layers = layer_costs(compile(program).routine(kRunEntry), measured.call_cycles);
  } else if (costing.excess.empty()) {
    (measured.outcome == Outcome::too_large ? costing.excess : costing.fault) = measured.detail;
  }
  return costing;
}

Costing Specimen::cost(Device* device, const std::stop_token& cancel,
                       const std::vector<Bytes>& windows) const {
  Workload whole = workload;
  whole.windows.insert(whole.windows.begin(), windows.begin(), windows.end());
  const bool prices_run = allowance.estimator || allowance.board.meter;
  if (prices_run && whole.windows.empty()) whole.windows.push_back(window);
  whole.cancel = cancel;
  return cost_program(allowance, device, program, options, std::move(whole));
}

}  // namespace motesmith
