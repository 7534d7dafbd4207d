#include "compile/cost/cost_model.h"

#include <algorithm>
#include <set>

#include "ops/nn/weighted_layer.h"
#include "ops/registry.h"

namespace motesmith {
namespace {

// These are the bytes of code for each distinct kernel, usual or small, for each call of one, and for
// gathering samples.
constexpr int kKernelBytes = 600, kSmallKernelBytes = 280, kCallBytes = 30, kGatheringCodeBytes = 550;

// These are the cycles to call a kernel, to call model_push when it gives no result, and to call
// model_push_block.
constexpr int kCallCycles = 500, kPushCycles = 19, kPushBlockCycles = 120;
constexpr int kCopyCallCycles = 40;
constexpr double kCopyCyclesPerByte = 0.75;

// These are the cycles that a kernel takes for each unit of work_of, and for each value and each row of its
// result.
struct Rates {
  double work = 0, value = 0, row = 0;
};

Rates float_rates(const Node& node, const Target& target) {
  // Cleaning only reads a usual window.
  if (node.op == &ops::kClean) return {.work = target.has_fpu ? 4.0 : 7.0};
  if (target.has_fpu) return {.work = node.op->work ? 10.0 : 15.0, .value = 15};
  if (node.in(0).element != Element::f32 || node.op->traits.cost == CostClass::integer_on_float)
    return {.work = 60, .value = 60};
  return {.work = 170, .value = 150};
}

// Each strip loads the weights again, and with no strip at all a slower kernel runs.
double matrix_rate(const Node& node, const Target& target, int strip) {
  if (!has_strips(node)) return target.has_dsp ? 1.1 : 4.5;
  if (strip == 0) return target.has_dsp ? 2 : 10;
  return (target.has_dsp ? 1 : 4.4) + std::min(0.25, 1.4 / strip);
}

double depthwise_rate(const Node& node, const Target& target, int strip) {
  if (ops::is_plain_depthwise_signal(node)) return target.has_dsp ? 5 : 11;
  if (!has_strips(node) || strip == 0) return target.has_dsp ? 14 : 18;
  return (target.has_dsp ? 2 : 5) + 2.0 / std::max(strip, 2);
}

// A convolution reads its weights from flash for each strip, unless they fit in the cache beside the code.
int64_t flash_passes(const Node& node, const Target& target, int strip, int64_t bytes) {
  if (!has_strips(node) || node.op->traits.cost != CostClass::matrix ||
      4 * bytes <= 3 * int64_t{target.flash_cache_bytes})
    return 1;
  const int pixels = node.type.count() / node.type.channels();
  return strip == 0 ? pixels : (pixels + strip - 1) / strip;
}

Rates rates_for(const Node& node, const Target& target, int strip) {
  const CostClass cost = node.op->traits.cost;
  if (cost == CostClass::tree_walk) return {.work = 10};
  if (cost == CostClass::counting) return {.work = target.has_dsp ? 14.0 : 26.0, .value = 50};
  if (node.in(0).element == Element::f32 || node.type.element == Element::f32)
    return float_rates(node, target);
  const double requantization = target.has_dsp ? 12 : 40;
  switch (cost) {
    case CostClass::matrix:
      return {.work = matrix_rate(node, target, strip), .value = requantization, .row = 25 * requantization};
    case CostClass::depthwise:
      return {.work = depthwise_rate(node, target, strip), .value = requantization, .row = 100};
    default:
      // An op of two inputs rescales both of them, and then its result.
      return {.work = 10, .value = node.inputs.size() > 1 ? 3 * requantization : 0};
  }
}

}  // namespace

int64_t estimated_cycles(const Node& node, const Target& target) {
  return estimated_cycles(node, target, has_strips(node) ? ops::strip_of(node) : 0);
}

int64_t estimated_cycles(const Node& node, const Target& target, int strip) {
  if (node.inputs.empty() || node.op->traits.is_view || node.op->traits.is_slice) return 0;
  if (node.op->traits.cost == CostClass::copy) {
    // A concatenation copies each row of each part by itself.
    const int64_t calls = node.op->role == Role::assigns ? 1 : std::ssize(node.inputs) * node.type.rows();
    return calls * kCopyCallCycles + copy_cycles(node.type.bytes());
  }
  const auto [work, value, row] = rates_for(node, target, strip);
  auto cycles = static_cast<int64_t>(kCallCycles + work * static_cast<double>(work_of(node)) +
                                     value * node.type.count() + row * node.type.rows());
  for (const Value& input : node.inputs) {
    if (!input->data) continue;
    const int64_t bytes = input->type.bytes();
    cycles += flash_passes(node, target, strip, bytes) * bytes * target.flash_wait_states /
              std::max(target.flash_read_bytes, 1);
  }
  return cycles;
}

int64_t estimated_cycles(const Graph& graph, const Target& target) {
  int64_t cycles = 0;
  for (const Value& node : schedule(graph)) cycles += estimated_cycles(*node, target);
  return cycles;
}

int64_t copy_cycles(int64_t bytes) {
  return static_cast<int64_t>(kCopyCyclesPerByte * static_cast<double>(bytes));
}

int64_t hop_cycles(int64_t sample_bytes) { return 2 * int64_t{kPushBlockCycles} + copy_cycles(sample_bytes); }

int64_t push_call_cycles(int stride, int block) {
  if (block == 1) return int64_t{stride} * kPushCycles;
  return int64_t{(stride + block - 1) / block} * kPushBlockCycles;
}

int64_t estimated_code_bytes(const Executable& executable, const Graph& run) {
  const auto is_small = [](const Value& node) { return node->attributes.contains(ops::kSmallCode); };
  const int kernel_bytes = std::ranges::any_of(schedule(run), is_small) ? kSmallKernelBytes : kKernelBytes;
  int64_t bytes = executable.cadence ? kGatheringCodeBytes : 0;
  std::set<std::string_view> kernels;
  for (const Routine& routine : executable.routines) {
    for (const Step& step : routine.steps) {
      if (const auto* call = std::get_if<Call>(&step.action))
        bytes += kCallBytes + (kernels.insert(call->kernel).second ? kernel_bytes : 0);
    }
  }
  return bytes;
}

bool has_strips(const Node& node) {
  return node.op->traits.has_weights && node.type.element == Element::i8 && node.type.rows() > 1;
}

}  // namespace motesmith
