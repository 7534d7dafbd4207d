#include "energy/resource_graph.h"

#include "ops/nn/sliding_window.h"

namespace motesmith {
namespace {

int integer_or_zero(const Node& node, const char* attribute) {
  return node.attributes.contains(attribute) ? node.integer(attribute) : 0;
}

ResourceNode described(const Node& node) {
  ResourceNode made{.op = std::string(node.op->name), .input = node.type.shape, .output = node.type.shape};
  if (node.inputs.empty()) return made;
  made.input = node.in(0).shape;
  made.in_floats = node.in(0).element == Element::f32;
  made.activation = integer_or_zero(node, "relu") != 0;
  made.bias = multiplies(made);
  made.strip = integer_or_zero(node, "strip");
  // A loop's body has nodes of its own.
  made.work = node.body ? node.type.count() : work_of(node);
  for (const Value& input : node.inputs) made.constant_bytes += input->data ? input->type.bytes() : 0;
  if (made.is(ops::kDense)) {
    Value source = node.inputs[0];
    while (is_op(source, ops::kReshape) && node.type.rows() == 1) source = source->inputs[0];
    made.input = source->type.shape;
  }
  if (ops::has_window(node)) {
    const ms_conv_t window = ops::geometry_of(node);
    made.kernel = {window.rows.taps, window.columns.taps};
    made.stride = {window.rows.stride, window.columns.stride};
    made.dilation = {window.rows.dilation, window.columns.dilation};
    made.padded = ops::is_padded(node);
  }
  return made;
}

// `sources` maps each value so far to the nodes that it comes from.
void add_nodes(const Graph& graph, int repeats, std::map<Value, std::set<int>> sources,
               ResourceGraph& nodes) {
  for (const Value& value : schedule(graph)) {
    if (sources.contains(value)) continue;
    std::set<int>& from = sources[value];
    for (const Value& input : value->inputs) from.insert(sources.at(input).begin(), sources.at(input).end());
    if (value->data || value->op->traits.is_view) continue;
    if (const auto& body = value->body) {
      std::map<Value, std::set<int>> passed;
      for (size_t i = 0; i < body->inputs.size(); ++i) passed[body->inputs[i]] = sources.at(value->inputs[i]);
      const size_t before = nodes.size();
      add_nodes(*body, repeats * value->integer("steps"), std::move(passed), nodes);
      if (nodes.size() > before) from = {static_cast<int>(nodes.size()) - 1};
    }
    ResourceNode& node = nodes.emplace_back(described(*value));
    node.from.assign(from.begin(), from.end());
    node.repeats = repeats;
    from = {static_cast<int>(nodes.size()) - 1};
  }
}

}  // namespace

ResourceGraph resource_graph(const Graph& graph) {
  ResourceGraph nodes;
  add_nodes(graph, 1, {}, nodes);
  return nodes;
}

bool multiplies(const ResourceNode& node) {
  return node.is(ops::kConv) || node.is(ops::kDepthwise) || node.is(ops::kDense);
}

int64_t count_macs(const ResourceGraph& graph) {
  int64_t macs = 0;
  for (const ResourceNode& node : graph) macs += multiplies(node) ? node.work * node.repeats : 0;
  return macs;
}

}  // namespace motesmith
