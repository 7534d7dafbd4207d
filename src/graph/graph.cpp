#include "graph/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "graph/op.h"
#include "graph/verify.h"

namespace motesmith {
namespace {

// This node frees its inputs in a loop, because a long chain of recursive destructors would overflow the
// stack.
struct OwnedNode : Node {
  explicit OwnedNode(Node node) : Node(std::move(node)) {}
  OwnedNode(const OwnedNode&) = delete;
  OwnedNode& operator=(const OwnedNode&) = delete;

  ~OwnedNode() {
    thread_local std::vector<Value>* waiting = nullptr;
    if (waiting) {
      std::ranges::move(inputs, std::back_inserter(*waiting));
      return;
    }
    waiting = &inputs;
    while (!inputs.empty()) {
      const Value last = std::move(inputs.back());
      inputs.pop_back();
    }
    waiting = nullptr;
  }
};

}  // namespace

std::string Node::complaint(const char* rule) const {
  return fmt::format("{} \"{}\": {}", op->name, name, rule);
}

bool Program::has(std::string_view name) const { return std::ranges::count(entries, name, &Entry::name) > 0; }

const Entry& Program::entry(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found == entries.end()) throw GraphError(fmt::format("the program has no entry \"{}\"", name));
  return *found;
}

Value make(Node node) {
  node.require(node.op->inputs == kAnyInputs || node.op->inputs == std::ssize(node.inputs),
               "wrong number of inputs");
  node.type = node.op->type(node);
  node.require(!node.type.shape.empty(), "a shape needs an axis");
  node.require(std::ranges::min(node.type.shape) > 0, "the result is empty");
  node.require<TooLarge>(is_sound(node.type.shape), "the result is too large");
  return std::make_shared<OwnedNode>(std::move(node));
}

Value with_attribute(const Value& value, const std::string& key, Attribute attribute) {
  Node node = *value;
  node.attributes[key] = std::move(attribute);
  return make(std::move(node));
}

Value named(const Value& value, std::string name) {
  Node node = *value;
  node.name = std::move(name);
  return make(std::move(node));
}

std::vector<Value> schedule(const Graph& graph) {
  std::unordered_set<const Node*> seen;
  std::vector<Value> order;
  // Each entry is a node and the index of its next input to visit.
  std::vector<std::pair<const Value*, size_t>> path;
  const auto enter = [&](const Value& value) {
    if (seen.insert(value.get()).second) path.emplace_back(&value, 0);
  };
  for (const auto* roots : {&graph.inputs, &graph.effects, &graph.outputs}) {
    for (const Value& root : *roots) {
      for (enter(root); !path.empty();) {
        auto& [value, next] = path.back();
        if (next < (*value)->inputs.size()) {
          enter((*value)->inputs[next++]);
        } else {
          order.push_back(*value);
          path.pop_back();
        }
      }
    }
  }
  return order;
}

std::set<Value> varying_values(const Graph& graph) {
  std::set<Value> varying(graph.inputs.begin(), graph.inputs.end());
  for (const Value& node : schedule(graph)) {
    if (std::ranges::any_of(node->inputs, [&](const Value& in) { return varying.contains(in); }))
      varying.insert(node);
  }
  return varying;
}

Graph rewrite(const Graph& graph, const Replacer& replace) {
  std::map<Value, Value> replaced;
  const auto replacements = [&](std::vector<Value> values) {
    for (Value& value : values) value = replaced.at(value);
    return values;
  };
  for (const Value& node : schedule(graph)) replaced[node] = replace(node, replacements(node->inputs));
  return {replacements(graph.inputs), replacements(graph.outputs), replacements(graph.effects)};
}

Value with_inputs(const Value& node, std::vector<Value> inputs) {
  if (inputs == node->inputs) return node;
  Node copy = *node;
  copy.inputs = std::move(inputs);
  return make(std::move(copy));
}

Graph substitute(const Graph& graph, const std::map<Value, Value>& replacements) {
  return rewrite(graph, [&](const Value& node, std::vector<Value> inputs) {
    const auto found = replacements.find(node);
    return found != replacements.end() ? found->second : with_inputs(node, std::move(inputs));
  });
}

std::vector<Value> outputs_for(const Graph& graph, const std::vector<Value>& inputs) {
  std::map<Value, Value> replacements;
  for (size_t i = 0; i < inputs.size(); ++i) replacements[graph.inputs.at(i)] = inputs[i];
  return substitute(graph, replacements).outputs;
}

int64_t work_of(const Node& node) {
  if (node.op->work) return node.op->work(node);
  return node.inputs.empty() || node.op->traits.is_view ? 0 : std::max(node.in(0).count(), node.type.count());
}

int64_t count_work(const Graph& graph) {
  int64_t work = 0;
  for (const Value& node : schedule(graph)) work += work_of(*node);
  return work;
}

}  // namespace motesmith
