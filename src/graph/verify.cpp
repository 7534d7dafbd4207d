#include "graph/verify.h"

#include <algorithm>
#include <set>

#include "graph/op.h"

namespace motesmith {
namespace {

// Keeps every size in bytes well inside an int.
constexpr int64_t kMostValues = 1 << 26;

using Variables = std::map<std::string, TensorType>;

void verify_graph(const Graph& graph, Variables* variables) {
  std::set<std::string> opened;
  std::set<Value> outdated;
  const auto check_current = [&](const Node& user, const Value& value) {
    user.require(!outdated.contains(underlying(value)), "uses a variable's value after it has been replaced");
  };
  for (const Value& input : graph.inputs) input->require(input->op->role == Role::input, "is not an input");
  for (const Value& node : schedule(graph)) {
    for (const Value& input : node->inputs) check_current(*node, input);
    if (node->body) verify_graph(*node->body, nullptr);
    if (node->op->role == Role::input) {
      node->require(std::ranges::count(graph.inputs, node) == 1, "is not among its graph's inputs");
    } else if (node->op->role == Role::variable) {
      node->require(variables != nullptr, "a scan's body takes state through its inputs");
      node->require(opened.insert(node->name).second, "appears twice in one entry");
      node->require(variables->emplace(node->name, node->type).first->second == node->type,
                    "has another type in another entry");
    } else if (node->op->role == Role::assigns) {
      outdated.insert(node->inputs[0]);
    }
  }
  for (const Value& output : graph.outputs) check_current(*output, output);
}

}  // namespace

bool is_sound(const Shape& shape) {
  int64_t count = 1;
  return !shape.empty() &&
         std::ranges::all_of(shape, [&](int size) { return size > 0 && (count *= size) <= kMostValues; });
}

void verify(const Program& program) {
  if (program.stride < 0) throw GraphError("the stride is negative");
  Variables variables;
  std::map<std::string, const Graph*> earlier;
  for (const Entry& entry : program.entries) {
    verify_graph(entry.graph, &variables);
    if (!entry.then.empty()) {
      const auto next = earlier.find(entry.then);
      if (next == earlier.end() || entry.graph.outputs.size() != 1 || next->second->inputs.size() != 1 ||
          entry.graph.outputs[0]->type != next->second->inputs[0]->type) {
        throw GraphError(entry.name + ": its output is not the input of an earlier entry " + entry.then);
      }
    }
    if (!earlier.emplace(entry.name, &entry.graph).second) throw GraphError("two entries are " + entry.name);
  }
}

}  // namespace motesmith
