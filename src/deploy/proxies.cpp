#include "deploy/proxies.h"

#include <algorithm>

namespace motesmith {
namespace {

Target target_for(const Board& board) {
  return {.has_fpu = board.has_fpu,
          .has_dsp = board.has_dsp,
          .flash_wait_states = board.flash_timing.wait_states,
          .flash_read_bytes = board.flash_timing.read_bytes};
}

}  // namespace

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
  std::set<std::string_view> kernels;
  for (const Step& step : steps) {
    if (const auto* call = std::get_if<Call>(&step.action))
      costs.flash_bytes += kCallBytes + (kernels.insert(call->kernel).second ? kKernelBytes : 0);
  }
  const size_t result_nodes = nodes.size();
  if (program.has(kFixEntry))
    std::ranges::copy(schedule(program.entry(kFixEntry).graph), std::back_inserter(nodes));
  int64_t run_cycles = 0;
  for (const Value& node : nodes) {
    if (node->inputs.empty() || node->op->traits.is_view) continue;
    const auto [work, value, row] = rates_for(*node, board);
    auto cycles = static_cast<int64_t>(kCallCycles + work * static_cast<double>(work_of(*node)) +
                                       value * node->type.count() + row * node->type.rows());
    for (const Value& input : node->inputs) {
      if (input->data)
        cycles += input->type.bytes() * board.flash_timing.wait_states / board.flash_timing.read_bytes;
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
