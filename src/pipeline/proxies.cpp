#include "pipeline/proxies.h"

#include <algorithm>
#include <set>

#include "graph/op.h"

namespace motesmith {
namespace {

constexpr int kKernelBytes = 600, kCallBytes = 30;

constexpr int kCallCycles = 500;

// Cycles for a unit of work_of, for each value of a result, and for each of its rows.
struct Rates {
  double work, value, row = 0;
};

Rates rates_for(const Node& node, const Board& board) {
  if (node.op->name == "trees") return {10, 0};
  const bool reads_floats = node.in(0).element == Element::f32;
  if (reads_floats || node.type.element == Element::f32) {
    if (board.has_fpu) return {node.op->work ? 10.0 : 15.0, 15};
    // Some steps read a float's bits with integer instructions.
    const bool is_integer =
        !reads_floats || node.op->name == "clean" || node.op->name.find("fixed") != std::string::npos;
    return is_integer ? Rates{60, 60} : Rates{170, 150};
  }
  const double rescaling = board.has_dsp ? 12 : 40;
  if (!node.attributes.contains("strip")) return {10, node.inputs.size() > 1 ? 3 * rescaling : 0};
  if (node.op->name == "depthwise") return {board.has_dsp ? 3.0 : 6.0, rescaling, 100};
  return {board.has_dsp ? 1.1 : 4.5, rescaling, 25 * rescaling};
}

}  // namespace

Estimate estimate_costs(const Program& program, const Board& board) {
  const Executable executable = compile(program);
  const Routine& run = executable.routine(kRunEntry);
  Estimate estimate{{.ram_bytes = executable.workspace_bytes + kStackBytes, .source = "estimated"},
                    layer_costs(run, {})};
  Costs& costs = estimate.costs;
  for (const auto& [name, type] : executable.variables()) costs.state_bytes += type.bytes();
  costs.has_room_to_stream = costs.ram_bytes + costs.state_bytes <= board.ram_bytes;
  for (const LayerCost& layer : estimate.layers) {
    costs.flash_bytes += layer.constant_bytes;
    // What comes before the scaling is not learned.
    costs.parameter_bytes = (layer.name == "scaling" ? 0 : costs.parameter_bytes) + layer.constant_bytes;
  }
  std::vector<Step> steps = run.steps;
  std::vector<Value> nodes = schedule(program.entry(kRunEntry).graph);
  const size_t run_nodes = nodes.size();
  if (program.has(kFollowEntry)) {
    const Routine& follow = executable.routine(kFollowEntry);
    std::ranges::copy(follow.steps, std::back_inserter(steps));
    std::ranges::copy(schedule(program.entry(kFollowEntry).graph), std::back_inserter(nodes));
    for (const LayerCost& layer : layer_costs(follow, {})) costs.flash_bytes += layer.constant_bytes;
  }
  std::set<std::string_view> kernels;
  for (const Step& step : steps) {
    if (const auto* call = std::get_if<Call>(&step.action))
      costs.flash_bytes += kCallBytes + (kernels.insert(call->kernel).second ? kKernelBytes : 0);
  }
  double later_cycles = 0;
  for (const Value& node : nodes) {
    if (node->inputs.empty() || node->op->is_view) continue;
    const auto [work, value, row] = rates_for(*node, board);
    auto cycles = static_cast<int64_t>(kCallCycles + work * static_cast<double>(work_of(*node)) +
                                       value * node->type.count() + row * node->type.rows());
    for (const Value& input : node->inputs) {
      if (input->data)
        cycles += input->type.bytes() * board.flash_timing.wait_states / board.flash_timing.read_bytes;
    }
    costs.cycles += cycles;
    if (&node >= nodes.data() + run_nodes) later_cycles += static_cast<double>(cycles);
    const auto layer = std::ranges::find(estimate.layers, node->name, &LayerCost::name);
    if (layer != estimate.layers.end()) layer->cycles += cycles;
  }
  estimate.run_share = 1 - later_cycles / std::max(static_cast<double>(costs.cycles), 1.0);
  costs.latency_s = board.seconds(costs.cycles);
  costs.energy_uj = board.microjoules(costs.cycles);
  return estimate;
}

}  // namespace motesmith
