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

// This is thrown for a valid layer that is too large for any kernel. A search may propose one, and then
// rejects the candidate.
struct TooLarge : GraphError {
  using GraphError::GraphError;
};

struct Node {
  const Op* op = nullptr;
  std::vector<Value> inputs;
  Attributes attributes;
  // `make` sets the type. The caller fills in what the inputs do not decide, such as an int8 result's scale.
  TensorType type;
  std::string name;                    // This names the node's layer, and identifies an input or a variable.
  std::shared_ptr<const Tensor> data;  // Only a constant or a parameter has data.
  std::shared_ptr<const Graph> body;   // Only a scan has a body.

  const TensorType& in(size_t index) const { return inputs.at(index)->type; }
  int integer(const std::string& key) const { return std::get<int>(attributes.at(key)); }
  float real(const std::string& key) const { return std::get<float>(attributes.at(key)); }
  const std::vector<int>& list(const std::string& key) const {
    return std::get<std::vector<int>>(attributes.at(key));
  }
  const std::string& text(const std::string& key) const { return std::get<std::string>(attributes.at(key)); }
  // Throws an error that names this node, unless the condition holds.
  template <class Error = GraphError>
  void require(bool holds, const char* rule) const {
    if (!holds) throw Error(complaint(rule));
  }
  std::string complaint(const char* rule) const;
};

struct Graph {
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  // Effects run in order before the outputs. They are changes of state, and any steps whose
  // order a pass has chosen.
  std::vector<Value> effects;
};

struct Entry {
  std::string name;
  Graph graph;
  std::string then;  // If set, this earlier entry takes this one's output and gives the result in its place.
};

// A program is everything that runs on the device. Its entries share state variables by name, and those start
// at zero.
struct Program {
  std::vector<Entry> entries;
  // A program that slides its window along a stream of samples gives a result every `stride` of them. It does
  // part of its work every `hop`, which divides the stride. The compiler chooses the hop, so it is not
  // stored.
  int stride = 0, hop = 0;

  bool has(std::string_view name) const;
  const Entry& entry(std::string_view name) const;
};

// Checks the node against its op's rules and infers its type. Every Value is created here.
Value make(Node node);
Value with_attribute(const Value& value, const std::string& key, Attribute attribute);
Value named(const Value& value, std::string name);

// Returns every node that the graph needs in topological order, which is the order in which they run.
std::vector<Value> schedule(const Graph& graph);

// Returns the values that depend on an input of the graph.
std::set<Value> varying_values(const Graph& graph);

// `rewrite` copies the graph, and replaces each node with `replace(node, its inputs' replacements)`.
using Replacer = std::function<Value(const Value& node, std::vector<Value> inputs)>;
Graph rewrite(const Graph& graph, const Replacer& replace);
// Returns a copy of the node with these inputs, or the node itself if it has them already.
Value with_inputs(const Value& node, std::vector<Value> inputs);
Graph substitute(const Graph& graph, const std::map<Value, Value>& replacements);
// Returns the graph's outputs, computed from `inputs` in place of its own.
std::vector<Value> outputs_for(const Graph& graph, const std::vector<Value>& inputs);
// Returns the graph that feeds the outputs of `first` to `second`.
inline Graph chain(const Graph& first, const Graph& second) {
  return {first.inputs, outputs_for(second, first.outputs)};
}

// Counts the multiply-accumulates, or similar operations, for one example.
int64_t work_of(const Node& node);
int64_t count_work(const Graph& graph);

}  // namespace motesmith
