#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "graph/tensor.h"

namespace motesmith {

struct Graph;
struct Node;
struct Op;

// A node is immutable and has one result, so a pointer to it stands for that value. Passes build new nodes,
// and whatever no output needs simply drops away.
using Value = std::shared_ptr<const Node>;

using Attribute = std::variant<int, float, std::vector<int>, std::string>;
using Attributes = std::map<std::string, Attribute>;

struct GraphError : std::logic_error {
  using std::logic_error::logic_error;
};

// A sound layer that no kernel can hold. A search may propose one, so it is not a fault there.
struct TooLarge : GraphError {
  using GraphError::GraphError;
};

struct Node {
  const Op* op = nullptr;
  std::vector<Value> inputs;
  Attributes attributes;
  // Set by `make`. What the inputs do not decide, such as an int8 result's scale, is given here beforehand.
  TensorType type;
  std::string name;                    // the layer that it belongs to; inputs and variables are known by it
  std::shared_ptr<const Tensor> data;  // of a constant or a parameter
  std::shared_ptr<const Graph> body;   // of a scan

  const TensorType& in(size_t index) const { return inputs.at(index)->type; }
  int integer(const std::string& key) const { return std::get<int>(attributes.at(key)); }
  float real(const std::string& key) const { return std::get<float>(attributes.at(key)); }
  const std::vector<int>& list(const std::string& key) const {
    return std::get<std::vector<int>>(attributes.at(key));
  }
  const std::string& text(const std::string& key) const { return std::get<std::string>(attributes.at(key)); }
  // Throws an error that names this node.
  template <class Error = GraphError>
  void require(bool holds, const char* rule) const {
    if (!holds) throw Error(complaint(rule));
  }
  std::string complaint(const char* rule) const;
};

struct Graph {
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  // Done in order before the outputs: changes of state, early returns, and any steps whose order was chosen.
  std::vector<Value> effects;
};

struct Entry {
  std::string name;
  Graph graph;
  std::string then;  // an earlier entry, which takes this one's output and gives the result in its place
};

// All that runs on the device. Entries share state variables by name; those start at zero.
struct Program {
  std::vector<Entry> entries;

  bool has(std::string_view name) const;
  const Entry& entry(std::string_view name) const;
};

// The only way to a Value: checks the node against its op's rules and works out its type.
Value make(Node node);
Value with_attribute(const Value& value, const std::string& key, Attribute attribute);
Value named(const Value& value, std::string name);

// Every node that the graph needs, each after its inputs. This is the order in which they run.
std::vector<Value> schedule(const Graph& graph);

// The values that an input reaches.
std::set<Value> varying_values(const Graph& graph);

// A copy of the graph with each node replaced by `replace(node, its inputs' replacements)`.
using Replacer = std::function<Value(const Value& node, std::vector<Value> inputs)>;
Graph rewrite(const Graph& graph, const Replacer& replace);
// The node itself if its inputs are these already.
Value with_inputs(const Value& node, std::vector<Value> inputs);
Graph substitute(const Graph& graph, const std::map<Value, Value>& replacements);
// The graph's outputs, computed from `inputs` in place of its own.
std::vector<Value> outputs_for(const Graph& graph, const std::vector<Value>& inputs);
// One graph after another.
inline Graph chain(const Graph& first, const Graph& second) {
  return {first.inputs, outputs_for(second, first.outputs)};
}

// Multiply-accumulates, or their like, for one example.
int64_t work_of(const Node& node);
int64_t count_work(const Graph& graph);

}  // namespace motesmith
