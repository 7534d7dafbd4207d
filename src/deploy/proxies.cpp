#include "deploy/proxies.h"

#include <algorithm>

#include "compile/stream/slide.h"

namespace motesmith {

Target target_for(const Board& board) {
  const FlashTiming& flash = board.flash_timing;
  const FlashCache& cache = flash.shared_cache ? flash.code_cache : flash.data_cache;
  return {.has_fpu = board.has_fpu,
          .has_dsp = board.has_dsp,
          .flash_wait_states = flash.wait_states,
          .flash_read_bytes = flash.read_bytes,
          .flash_cache_bytes = cache.lines * cache.line_bytes};
}

Estimate estimate_costs(const Program& given, const Board& board, bool streams, int block) {
  const Program program = given.stride > 0 && given.hop == 0 ? with_whole_windows(given) : given;
  const Executable executable = compile(program);
  const Routine& run = executable.routine(kRunEntry);
  streams = streams && executable.has(kPushEntry);
  const std::vector<const Routine*> routines = streams ? executable.stride_routines() : std::vector{&run};
  Estimate estimate{{.ram_bytes = executable.workspace_bytes + kStackBytes, .source = "estimated"},
                    layer_costs(routines)};
  Costs& costs = estimate.costs;
  costs.state_bytes = executable.state_bytes();
  costs.flash_bytes = estimated_code_bytes(executable, program.entry(kRunEntry).graph);
  std::vector<const Routine*> all;
  for (const Routine& routine : executable.routines) all.push_back(&routine);
  for (const LayerCost& layer : layer_costs(all)) costs.flash_bytes += layer.constant_bytes;
  // Constants before the scaling layer belong to feature extraction, so they are not learned parameters.
  for (const LayerCost& layer : layer_costs({&run}))
    costs.parameter_bytes = (layer.name == "scaling" ? 0 : costs.parameter_bytes) + layer.constant_bytes;

  const Target target = target_for(board);
  for (const Routine* routine : routines) {
    int64_t total = 0;
    for (const Value& node : schedule(program.entry(routine->name).graph)) {
      const int64_t cycles = estimated_cycles(*node, target);
      total += cycles;
      const auto layer = std::ranges::find(estimate.layers, node->name, &LayerCost::name);
      if (layer != estimate.layers.end()) layer->cycles += cycles;
    }
    costs.stride_cycles += total;
    // The slowest call has only the last hop.
    costs.cycles = routine->name == kHopEntry ? total : costs.cycles + total;
  }
  if (streams && program.has(kFixEntry))
    costs.stride_cycles += estimated_cycles(program.entry(kFixEntry).graph, target);
  if (const auto& cadence = executable.cadence; cadence && streams) {
    costs.stride_cycles += cadence->hops_in_stride * hop_cycles(int64_t{cadence->rows} * cadence->row_bytes) +
                           push_call_cycles(program.stride, block);
  }
  estimate.run_share = static_cast<double>(estimated_cycles(program.entry(kRunEntry).graph, target)) /
                       static_cast<double>(std::max<int64_t>(costs.stride_cycles, 1));
  return estimate;
}

}  // namespace motesmith
