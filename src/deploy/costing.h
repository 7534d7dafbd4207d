#pragma once

#include "compile/cost/layer_costs.h"
#include "compile/emit/c_export.h"
#include "compile/passes/optimise.h"
#include "deploy/energy_pricing.h"
#include "deploy/proxies.h"
#include "target/device.h"
#include "task/task.h"

namespace motesmith {

// What a program may use of a board.
struct ResourceBudget {
  Board board;
  int64_t ram_bytes, flash_bytes;
  std::optional<double> latency_s, energy_uj;
  bool counts_state = false;  // the costs are of a stream, whose state counts toward the RAM
  std::optional<int64_t> parameter_bytes;
  std::shared_ptr<const EnergyPredictor> estimator;
  int stride = 1, block = 1;  // samples between results, and pushed at once
  double period_s = 0;        // between results; 0 if not known
  std::optional<double>
      load;  // a limit on the share of the core, if the limit on latency does not already imply it
};

// The budget has no energy estimator yet.
ResourceBudget budget_on(const Board& board, const Limits& limits);

// What running a program on the device showed, compared with its budget.
struct Costing {
  std::optional<Costs> costs;           // none if it did not compile
  std::map<std::string, double> usage;  // of RAM, flash, latency, energy, parameters and load
  std::string excess;                   // the limit that it breaks, if any
  std::string fault;                    // why it did not run to its end, if no limit explains that
  bool is_cut_off = false;              // it was stopped, so its time and energy are lower bounds
  bool differs_from_host = false;
  bool estimate_fits = false;     // what the analytic proxies alone would have said
  std::vector<LayerCost> layers;  // if it ran, or was estimated
  std::optional<MeteredEnergy> metered;
  double host_window_s = 0;  // the quickest, on the host
};

// Converts costs that were obtained under another budget to this one. A call is taken to need the same
// cycles, and its energy comes from the board's power.
Costs costs_under(const ResourceBudget& budget, Costs costs);

// Gives each known cost as a share of its limit.
Measures usage_of(const ResourceBudget& budget, const Costs& costs);

// Uses the analytic proxies, which take no build. `growth_bytes` are parameters that training will still add.
bool fits_by_estimate(const ResourceBudget& budget, const Program& program, int64_t growth_bytes = 0);

// Receives messages from a board that is being waited for, on any thread.
using Notifier = std::function<void(const std::string&)>;

// The board itself, or its emulator.
std::unique_ptr<Device> open_device(const Board& board, bool is_physical, const Notifier& tell);
// The board's emulator, or null if its cross-compiler is not installed.
std::unique_ptr<Device> device_for(const Board& board);
std::string estimate_warning(const Board& board);

// The program as it ships: optimised to leave room for the stack and, if the state counts, for a stream.
Program for_device(Program program, const Target& target, int64_t ram_bytes, bool counts_state,
                   OptimiseOptions options = {});

// Puts the costs in the trial. If the program broke a limit or failed, it also sets the trial's state and
// detail, and returns false.
bool record_costs(const Costing& costing, Trial& trial);

// Feeds the program one window as firmware would: as a stream if it takes one, and then with a fix.
Workload workload_of(const Program& program, const Bytes& window);

// Builds the program as it would be exported, and runs the workload. With no device, it estimates the costs.
// A stream that is shorter than a window and a stride is repeated.
Costing cost_program(const ResourceBudget& budget, Device* device, const Program& program,
                     const ExportOptions& options, Workload workload);

// A program as it ships, with what it is measured on.
struct MeasurementJob {
  ResourceBudget budget;
  Program program;
  ExportOptions options;
  Workload workload;
  Bytes window;  // an input of its `run` entry

  // Runs these windows, and then the workload.
  Costing cost(Device* device, const std::stop_token& cancel, const std::vector<Bytes>& windows = {}) const;
};

}  // namespace motesmith
