#include "deploy/proxies.h"

#include <algorithm>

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

Estimate estimate_costs(const Program& program, const Board& board, bool streams, int block) {
  const Executable executable = compile(program);
  Estimate estimate{{.ram_bytes = executable.workspace_bytes + kStackBytes, .source = "estimated"},
                    layer_costs(executable.routine(kRunEntry), {})};
  Costs& costs = estimate.costs;
  costs.state_bytes = executable.state_bytes();
  costs.flash_bytes = estimated_code_bytes(executable);
  for (const LayerCost& layer : estimate.layers) {
    costs.flash_bytes += layer.constant_bytes;
    // Constants before the scaling layer belong to feature extraction, so they are not learned parameters.
    costs.parameter_bytes = (layer.name == "scaling" ? 0 : costs.parameter_bytes) + layer.constant_bytes;
  }
  if (executable.has(kFollowEntry)) {
    for (const LayerCost& layer : layer_costs(executable.routine(kFollowEntry), {}))
      costs.flash_bytes += layer.constant_bytes;
  }

  // Each entry's cycles are also charged to the layers, apart from those of `fix`, which gives no result.
  const auto entry_cycles = [&, target = target_for(board)](const char* entry, bool charges_layers) {
    int64_t total = 0;
    if (!program.has(entry)) return total;
    for (const Value& node : schedule(program.entry(entry).graph)) {
      const int64_t cycles = estimated_cycles(*node, target);
      total += cycles;
      const auto layer = std::ranges::find(estimate.layers, node->name, &LayerCost::name);
      if (charges_layers && layer != estimate.layers.end()) layer->cycles += cycles;
    }
    return total;
  };
  const int64_t run_cycles = entry_cycles(kRunEntry, true);
  costs.cycles = run_cycles + entry_cycles(kFollowEntry, true);
  costs.stride_cycles = costs.cycles + entry_cycles(kFixEntry, false);

  if (const std::optional<Ring>& ring = executable.ring; ring && streams) {
    const int64_t sample_cycles = copy_cycles(executable.routine(kPushEntry).input_types.at(0).bytes());
    costs.cycles += ring->length * sample_cycles;
    costs.stride_cycles +=
        (ring->length + ring->stride) * sample_cycles + push_call_cycles(ring->stride, block);
  }
  estimate.run_share =
      static_cast<double>(run_cycles) / static_cast<double>(std::max<int64_t>(costs.stride_cycles, 1));
  return estimate;
}

}  // namespace motesmith
