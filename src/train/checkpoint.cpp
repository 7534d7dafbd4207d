#include "train/checkpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "ops/ops.h"

namespace motesmith {
namespace {

constexpr double kLeastKeptShare = 0.5;
// At exactly zero, two new layers in a row would get no gradient.
constexpr float kFaintShare = 0.01F;

// Parameters that share a name are told apart by their order.
std::map<Value, std::string> parameter_names(const Graph& network) {
  std::map<Value, std::string> names;
  std::map<std::string, int> uses;
  for (const Value& node : schedule(network)) {
    if (node->op->role == Role::parameter) names[node] = fmt::format("{}#{}", node->name, uses[node->name]++);
  }
  return names;
}

// A layer's weights have an axis for each axis of its kernel, then one for its inputs unless it is depthwise,
// and last one for its outputs.
class WeightAxes {
 public:
  WeightAxes(const Shape& shape, bool is_depthwise)
      : shape_(shape), tap_axes_(std::max(static_cast<int>(shape.size()) - (is_depthwise ? 1 : 2), 0)) {}

  // Returns where the value at `index` lies in the parent's weights, or nothing if the parent lacks it.
  std::optional<int> index_in(const Shape& parent, int index) const {
    int found = 0;
    for (int axis = static_cast<int>(shape_.size()) - 1, step = 1; axis >= 0; step *= parent[axis--]) {
      const int place =
          index % shape_[axis] - (axis < tap_axes_ ? middle(shape_[axis]) - middle(parent[axis]) : 0);
      if (place < 0 || place >= parent[axis]) return std::nullopt;
      found += place * step;
      index /= shape_[axis];
    }
    return found;
  }

  // Sets the weights so that each output copies the input of its number, where there is one.
  void make_identity(std::span<float> weights) const {
    const bool has_inputs = tap_axes_ + 1 < std::ssize(shape_);
    const int outs = shape_.back(), ins = has_inputs ? shape_[tap_axes_] : 1,
              copied = has_inputs ? ins : outs;
    int tap = 0;
    for (int axis = 0; axis < tap_axes_; ++axis) tap = tap * shape_[axis] + middle(shape_[axis]);
    for (int i = 0; i < std::ssize(weights); ++i) {
      const int out = i % outs;
      if (out < copied) weights[i] = i / outs == tap * ins + (has_inputs ? out : 0) ? 1 : 0;
    }
  }

 private:
  static int middle(int taps) { return (taps - 1) / 2; }

  const Shape& shape_;
  int tap_axes_;
};

enum class NewLayers { identity, faint };

Graph morphed(const Graph& network, const Checkpoint& parent, NewLayers new_layers) {
  std::set<Value> depthwise;
  for (const Value& node : schedule(network)) {
    if (is_op(node, ops::kDepthwise)) depthwise.insert(node->inputs[1]);
  }
  std::map<Value, Value> replaced;
  for (const auto& [node, name] : parameter_names(network)) {
    const Shape& shape = node->type.shape;
    const WeightAxes axes(shape, depthwise.contains(node));
    std::vector<float> values = from_bytes<float>(node->data->bytes);
    const auto known = parent.parameters.find(name);
    if (known != parent.parameters.end() && known->second.type.shape.size() == shape.size()) {
      const Tensor& old = known->second;
      for (int i = 0; i < std::ssize(values); ++i) {
        if (i % shape.back() >= old.type.channels()) continue;
        const std::optional<int> source = axes.index_in(old.type.shape, i);
        values[i] = source ? old.values<float>()[*source] : 0;
      }
    } else if (new_layers == NewLayers::faint) {
      for (float& value : values) value *= kFaintShare;
    } else if (shape.size() > 1) {
      axes.make_identity(values);
    }
    replaced[node] = ops::parameter(node->name, Tensor::of(values, shape));
  }
  return substitute(network, replaced);
}

}  // namespace

std::map<std::string, Tensor> named_parameters(const Graph& network) {
  std::map<std::string, Tensor> parameters;
  for (const auto& [node, name] : parameter_names(network)) parameters.emplace(name, *node->data);
  return parameters;
}

Bytes save_checkpoint(const Checkpoint& checkpoint) {
  nlohmann::json parameters = nlohmann::json::object();
  for (const auto& [name, tensor] : checkpoint.parameters)
    parameters[name] = {tensor.type.shape, nlohmann::json::binary(from_bytes<uint8_t>(tensor.bytes))};
  return to_bytes(
      nlohmann::json::to_cbor({parameters, checkpoint.loss, checkpoint.passes, checkpoint.rows_hash}));
}

std::optional<Checkpoint> load_checkpoint(const Bytes& bytes) try {
  const nlohmann::json record = nlohmann::json::from_cbor(from_bytes<uint8_t>(bytes));
  Checkpoint checkpoint{.loss = record.at(1), .passes = record.at(2), .rows_hash = record.at(3)};
  for (const auto& [name, parts] : record.at(0).items()) {
    const auto shape = parts.at(0).get<Shape>();
    const std::vector<uint8_t>& stored = parts.at(1).get_binary();
    double size = sizeof(float);
    for (const int length : shape) size *= std::max(length, 0);
    if (shape.empty() || stored.empty() || size != static_cast<double>(stored.size())) return std::nullopt;
    checkpoint.parameters.emplace(name, Tensor{floats(shape), to_bytes(stored)});
  }
  return checkpoint.passes > 0 ? std::optional(checkpoint) : std::nullopt;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

std::optional<HeadStart> inherit(const Graph& network, const Checkpoint& parent,
                                 const std::function<double(const Graph&)>& loss_of) {
  const std::map<Value, std::string> names = parameter_names(network);
  const auto shared = std::ranges::count_if(
      names, [&](const auto& entry) { return parent.parameters.contains(entry.second); });
  if (2 * shared < std::ssize(names)) return std::nullopt;
  const double untrained = loss_of(network), learned = untrained - parent.loss;
  std::optional<HeadStart> best;
  for (const NewLayers new_layers : {NewLayers::identity, NewLayers::faint}) {
    const Graph child = morphed(network, parent, new_layers);
    const double kept = (untrained - loss_of(child)) / learned;
    if (learned > 0 && kept > (best ? best->kept : kLeastKeptShare)) best = {child, std::min(kept, 1.0)};
    if (shared == std::ssize(names)) break;
  }
  return best;
}

}  // namespace motesmith
