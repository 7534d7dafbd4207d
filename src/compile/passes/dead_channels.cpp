#include "compile/passes/layer_values.h"
#include "compile/passes/passes.h"

namespace motesmith {
namespace {

using Mask = std::vector<bool>;

bool mixes_channels(const Value& node) { return is_constant_layer(node) && !node->op->traits.keeps_channels; }

// True if each channel of the result depends only on that channel of the inputs.
bool keeps_channels(const Value& node) {
  if (node->inputs.empty() || node->in(0).channels() != node->type.channels() || node->inputs[0]->data)
    return false;
  const OpTraits& traits = node->op->traits;
  if (!traits.keeps_channels) return false;
  if (traits.broadcasts) return node->in(1).channels() == node->type.channels();
  // Any further inputs are weights or a table, which must be constants.
  return std::all_of(node->inputs.begin() + 1, node->inputs.end(),
                     [](const Value& input) { return input->data != nullptr; });
}

// This finds which channels of each value are needed. Values that an op ties channel to channel end with the
// same mask.
class Needs {
 public:
  explicit Needs(const Graph& graph) {
    const std::vector<Value> order = schedule(graph);
    for (const Value& node : order) {
      const bool is_free =
          keeps_channels(node) || node->op->with_channels || (mixes_channels(node) && !node->inputs[0]->data);
      masks_[node].assign(node->type.channels(), !is_free);
    }
    for (const Value& output : graph.outputs) need_all(output);
    while (std::exchange(changed_, false)) {
      for (auto node = order.rbegin(); node != order.rend(); ++node) spread(*node);
    }
  }

  const Mask& of(const Value& value) const { return masks_.at(value); }

 private:
  void need(const Value& value, size_t channel) {
    changed_ = changed_ || !masks_.at(value)[channel];
    masks_.at(value)[channel] = true;
  }

  void need_all(const Value& value) {
    for (int channel = 0; channel < value->type.channels(); ++channel) need(value, channel);
  }

  void spread(const Value& node) {
    const Mask& mine = of(node);
    if (mixes_channels(node)) {
      const Numbers weights = numbers_of(node->inputs[1]);
      Mask used(node->in(0).channels());
      for (size_t i = 0; i < weights.size(); ++i) {
        if (weights[i] != 0 && mine[i % mine.size()]) used[i / mine.size() % used.size()] = true;
      }
      // One channel always stays, because a tensor may not be empty.
      if (std::ranges::count(used, true) == 0) used[0] = true;
      for (size_t channel = 0; channel < used.size(); ++channel) {
        if (used[channel]) need(node->inputs[0], channel);
      }
      return;
    }
    const size_t block = node->op->traits.channel_block;
    for (size_t channel = 0; block > 1 && channel < mine.size(); ++channel) {
      if (mine[channel]) need(node, channel / block * block + (channel + 1) % block);
    }
    for (const Value& input : node->inputs) {
      if (!keeps_channels(node)) need_all(input);
      for (size_t channel = 0; keeps_channels(node) && !input->data && channel < mine.size(); ++channel) {
        if (!mine[channel] && !of(input)[channel]) continue;
        need(node, channel);
        need(input, channel);
      }
    }
  }

  std::map<Value, Mask> masks_;
  bool changed_ = true;
};

int kept(const Mask& mask) { return static_cast<int>(std::ranges::count(mask, true)); }

// Keeps only the channels of a constant that the masks select. `outs` is for its last axis, and `ins` for the
// one before.
Value with_channels(const Value& constant, const Mask& outs, const Mask& ins = {true}) {
  if (kept(outs) == std::ssize(outs) && kept(ins) == std::ssize(ins)) return constant;
  const Numbers all = numbers_of(constant);
  Numbers numbers;
  for (size_t i = 0; i < all.size(); ++i) {
    if (outs[i % outs.size()] && ins[i / outs.size() % ins.size()]) numbers.push_back(all[i]);
  }
  TensorType type = constant->type;
  type.shape.back() = kept(outs);
  if (ins.size() > 1) type.shape.end()[-2] = kept(ins);
  std::vector<float>& scales = type.quantization.scales;
  for (size_t i = scales.size() > 1 ? scales.size() : 0; i-- > 0;) {
    if (!outs[i]) scales.erase(scales.begin() + static_cast<ptrdiff_t>(i));
  }
  return constant_of(numbers, type);
}

}  // namespace

Graph remove_dead_channels(const Graph& graph) {
  const Needs needs(graph);
  return rewrite(graph, [&](const Value& old, std::vector<Value> inputs) {
    const Mask& mask = needs.of(old);
    if (old->op->with_channels && kept(mask) < std::ssize(mask))
      return named(old->op->with_channels(*with_inputs(old, std::move(inputs)), mask), old->name);
    if (mixes_channels(old)) {
      inputs[1] = with_channels(inputs[1], mask, needs.of(old->inputs[0]));
      inputs[2] = with_channels(inputs[2], mask);
    } else if (keeps_channels(old) && is_op(old, ops::kReshape)) {
      Shape shape = old->type.shape;
      shape.back() = kept(mask);
      return named(ops::reshape(inputs[0], shape), old->name);
    } else if (keeps_channels(old) && (old->op->traits.broadcasts || old->op->traits.has_weights)) {
      for (Value& input : inputs) input = input->data ? with_channels(input, mask) : input;
    }
    return with_inputs(old, std::move(inputs));
  });
}

}  // namespace motesmith
