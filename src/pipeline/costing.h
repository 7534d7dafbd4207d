#pragma once

#include "compile/c_export.h"
#include "compile/optimise.h"
#include "pipeline/export_options.h"
#include "pipeline/proxies.h"
#include "target/device.h"

namespace motesmith {

// What a program may use of a board.
struct Allowance {
  Board board;
  int64_t ram_bytes, flash_bytes;
  std::optional<double> latency_s, energy_uj;
  bool counts_state = false;  // toward the RAM
  std::optional<int64_t> parameter_bytes;
};

// What running a program on the device showed, set against the allowance.
struct Costing {
  std::optional<Costs> costs;           // none if it did not compile
  std::map<std::string, double> usage;  // of RAM, flash, latency, energy and parameters
  std::string excess;                   // the limit that it breaks, if any
  std::string fault;                    // why it did not run to its end, if no limit explains that
  bool is_cut_off = false;              // it was stopped, so its time and energy are lower bounds
  bool differs_from_host = false;
  bool estimate_fits = false;     // what the analytic proxies alone would have said
  std::vector<LayerCost> layers;  // if it ran, or was estimated
};

// Each known cost over its limit.
Measures usage_of(const Allowance& allowance, const Costs& costs);

// The board's emulator, or null if its cross-compiler is not installed.
std::unique_ptr<Device> device_for(const Board& board);
std::string estimate_warning(const Board& board);

// The program as it ships: its `run` entry optimised to leave room for the stack, and for the state if that
// counts.
Program for_device(Program program, int64_t ram_bytes, bool counts_state, OptimiseOptions options = {});

// Puts the costs in the trial and, unless the program may go on, its state and why.
bool record_costs(const Costing& costing, Trial& trial);

// Builds the program as it would be exported, and runs the workload. With no device, it estimates the costs.
Costing cost_program(const Allowance& allowance, Device* device, const Program& program,
                     const ExportOptions& options, Workload workload);

}  // namespace motesmith
