#include "deploy/proxies.h"

#include <algorithm>
#include <set>

#include "graph/op.h"

namespace motesmith {
namespace {

constexpr int kKernelBytes = 600, kCallBytes = 30;

constexpr int kCallCycles = 500;

// A call of model_push that gives no result, one of model_push_block, and the flash of both.
constexpr int kPushCycles = 19, kPushBlockCycles = 120, kRingCodeBytes = 450;
constexpr int kCopyCyclesPerByte = 1;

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

int64_t push_call_cycles(int stride, int block) {
  if (block == 1) return int64_t{stride} * kPushCycles;
  return int64_t{(stride + block - 1) / block} * kPushBlockCycles;
}

Estimate estimate_costs(const Program& program, const Board& board, bool streams, int block) {
  const Executable executable = compile(program);
  const Routine& run = executable.routine(kRunEntry);
  Estimate estimate{{.ram_bytes = executable.workspace_bytes + kStackBytes, .source = "estimated"},
                    layer_costs(run, {})};
  Costs& costs = estimate.costs;
  costs.state_bytes = executable.state_bytes();
  if (executable.ring) costs.flash_bytes += kRingCodeBytes;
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
    if (&node < nodes.data() + run_nodes) run_cycles += cycles;
    costs.stride_cycles += cycles;
    if (&node >= nodes.data() + result_nodes) continue;
    costs.cycles += cycles;
    const auto layer = std::ranges::find(estimate.layers, node->name, &LayerCost::name);
    if (layer != estimate.layers.end()) layer->cycles += cycles;
  }
  if (const std::optional<Ring>& ring = executable.ring; ring && streams) {
    const int64_t sample_cycles =
        kCopyCyclesPerByte * executable.routine(kPushEntry).input_types.at(0).bytes();
    costs.cycles += ring->length * sample_cycles;
    costs.stride_cycles +=
        (ring->length + ring->stride) * sample_cycles + push_call_cycles(ring->stride, block);
  }
  estimate.run_share =
      static_cast<double>(run_cycles) / static_cast<double>(std::max<int64_t>(costs.stride_cycles, 1));
  return estimate;
}

}  // namespace motesmith
