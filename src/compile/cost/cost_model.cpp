#include "compile/cost/cost_model.h"

#include <algorithm>
#include <set>

#include "ops/nn/weighted_layer.h"

namespace motesmith {
namespace {

// These are the bytes of code for each distinct kernel, for each call of one, and for the ring buffer.
constexpr int kKernelBytes = 600, kCallBytes = 30, kRingCodeBytes = 450;

// These are the cycles to call a kernel, to call model_push when it gives no result, and to call
// model_push_block.
constexpr int kCallCycles = 500, kPushCycles = 19, kPushBlockCycles = 120;
constexpr int kCopyCyclesPerByte = 1;

// Writing one value of a result takes as long as this many multiply-accumulates.
constexpr double kRelativeValueCost = 15;

// These are the cycles that a kernel takes for each unit of work_of, and for each value and each row of its
// result.
struct Rates {
  double work = 0, value = 0, row = 0;
};

Rates float_rates(const Node& node, const Target& target) {
  if (target.has_fpu) return {.work = node.op->work ? 10.0 : 15.0, .value = 15};
  if (node.in(0).element != Element::f32 || node.op->traits.cost == CostClass::integer_on_float)
    return {.work = 60, .value = 60};
  return {.work = 170, .value = 150};
}

Rates rates_for(const Node& node, const Target& target) {
  const CostClass cost = node.op->traits.cost;
  if (cost == CostClass::tree_walk) return {.work = 10};
  if (node.in(0).element == Element::f32 || node.type.element == Element::f32)
    return float_rates(node, target);
  const double requantization = target.has_dsp ? 12 : 40;
  switch (cost) {
    case CostClass::matrix:
      return {.work = target.has_dsp ? 1.1 : 4.5, .value = requantization, .row = 25 * requantization};
    case CostClass::depthwise:
      return {.work = target.has_dsp ? 3.0 : 6.0, .value = requantization, .row = 100};
    default:
      // An op of two inputs rescales both of them, and then its result.
      return {.work = 10, .value = node.inputs.size() > 1 ? 3 * requantization : 0};
  }
}

// Each strip fetches the weights again, and with no strip at all a slower kernel runs.
double relative_work_cost(const Node& node, int strip) {
  if (!has_strips(node)) return 1;
  if (node.op->traits.cost == CostClass::depthwise) return strip == 0 ? 14 : 2 + 2.0 / strip;
  return strip == 0 ? 2.5 : 1 + std::min(0.35, 2.0 / strip);
}

}  // namespace

int64_t estimated_cycles(const Node& node, const Target& target) {
  if (node.inputs.empty() || node.op->traits.is_view) return 0;
  const auto [work, value, row] = rates_for(node, target);
  auto cycles = static_cast<int64_t>(kCallCycles + work * static_cast<double>(work_of(node)) +
                                     value * node.type.count() + row * node.type.rows());
  for (const Value& input : node.inputs) {
    if (input->data) cycles += input->type.bytes() * target.flash_wait_states / target.flash_read_bytes;
  }
  return cycles;
}

int64_t copy_cycles(int64_t bytes) { return kCopyCyclesPerByte * bytes; }

int64_t push_call_cycles(int stride, int block) {
  if (block == 1) return int64_t{stride} * kPushCycles;
  return int64_t{(stride + block - 1) / block} * kPushBlockCycles;
}

int64_t estimated_code_bytes(const Executable& executable) {
  int64_t bytes = executable.ring ? kRingCodeBytes : 0;
  std::set<std::string_view> kernels;
  for (const char* entry : {kRunEntry, kFollowEntry}) {
    if (!executable.has(entry)) continue;
    for (const Step& step : executable.routine(entry).steps) {
      if (const auto* call = std::get_if<Call>(&step.action))
        bytes += kCallBytes + (kernels.insert(call->kernel).second ? kKernelBytes : 0);
    }
  }
  return bytes;
}

bool has_strips(const Node& node) {
  return node.op->traits.has_weights && node.type.element == Element::i8 && node.type.rows() > 1;
}

double relative_cost(const Node& node, int strip) {
  const auto work = static_cast<double>(work_of(node));
  return work == 0 ? 0 : work * relative_work_cost(node, strip) + kRelativeValueCost * node.type.count();
}

double relative_cost(const Graph& graph) {
  double cost = 0;
  for (const Value& node : schedule(graph))
    cost += relative_cost(*node, has_strips(*node) ? ops::strip_of(*node) : 0);
  return cost;
}

}  // namespace motesmith
