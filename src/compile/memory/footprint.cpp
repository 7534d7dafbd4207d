#include "compile/memory/footprint.h"

#include <algorithm>

#include "compile/memory/memory_plan.h"
#include "compile/passes/layer_values.h"
#include "graph/lowering.h"
#include "ops/nn/weighted_layer.h"

namespace motesmith {
namespace {

// Returns the workspace that holds a value. State is not in the workspace.
int aligned_bytes(const Value& value) {
  const Role role = value->op->role;
  return role == Role::variable || role == Role::assigns ? 0 : (value->type.bytes() + 3) & ~3;
}

}  // namespace

int workspace_of(const Graph& graph) {
  Routine routine = Lowering::lower(graph);
  return (plan_memory(routine) + 7) & ~7;
}

Graph with_least_scratch(const Graph& graph) {
  return rewrite(graph, [](const Value& old, std::vector<Value> inputs) {
    const Value node = with_inputs(old, std::move(inputs));
    return node->op->traits.has_weights ? ops::with_strip(node, 0) : node;
  });
}

int added_bytes(const Value& node, bool keeps_inputs) {
  Graph alone;
  std::vector<Value> inputs = node->inputs;
  int input_bytes = 0;
  for (Value& input : inputs) {
    if (input->data) continue;
    input = alone.inputs.emplace_back(ops::input("x", input->type));
    input_bytes += aligned_bytes(input);
  }
  if (keeps_inputs) alone.outputs = alone.inputs;
  alone.outputs.push_back(with_inputs(node, inputs));
  Routine routine = Lowering::lower(alone);
  return plan_memory(routine) - input_bytes;
}

Steps::Steps(const Graph& graph) {
  std::map<Value, int> owners;
  for (const Value& node : schedule(graph)) {
    if (node->data) continue;
    if (node->op->traits.is_view || node->op->traits.is_slice) {
      if (owners.contains(node->inputs[0])) owners[node] = owners[node->inputs[0]];
      continue;
    }
    const int step = owners[node] = count();
    steps_.push_back({node});
    for (const Value& input : node->inputs) {
      if (!owners.contains(input) || std::ranges::count(steps_[step].reads, owners[input]) > 0) continue;
      steps_[step].reads.push_back(owners[input]);
      steps_[owners[input]].readers.push_back(step);
    }
    start_.done.push_back(node->inputs.empty());
    if (node->inputs.empty()) start_.held_bytes += aligned_bytes(node);
  }
  for (const Value& output : graph.outputs) {
    if (owners.contains(output)) steps_[owners[output]].is_output = true;
  }
}

bool Steps::is_ready(const Progress& progress, int step) const {
  return !progress.done[step] &&
         std::ranges::all_of(steps_[step].reads, [&](int read) { return progress.done[read]; });
}

bool Steps::outlives(const Progress& progress, int value, int step) const {
  return steps_[value].is_output || std::ranges::any_of(steps_[value].readers, [&](int reader) {
           return reader != step && !progress.done[reader];
         });
}

bool Steps::keeps_input(const Progress& progress, int step) const {
  return !steps_[step].reads.empty() && outlives(progress, steps_[step].reads[0], step);
}

int Steps::held_after(const Progress& progress, int step) const {
  int bytes = progress.held_bytes + aligned_bytes(node(step));
  for (const int read : steps_[step].reads) {
    if (!outlives(progress, read, step)) bytes -= aligned_bytes(node(read));
  }
  return bytes;
}

Steps::Progress Steps::after(Progress progress, int step) const {
  progress.held_bytes = held_after(progress, step);
  progress.done[step] = true;
  return progress;
}

}  // namespace motesmith
