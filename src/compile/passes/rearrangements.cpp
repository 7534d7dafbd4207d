#include <utility>

#include "compile/passes/layer_values.h"
#include "compile/passes/passes.h"

namespace motesmith {
namespace {

// Returns the index in the input of each value of a rearrangement's result.
std::vector<int> sources_of(const Node& rearrange) {
  std::vector<int> sources{rearrange.integer("first")};
  for (size_t axis = 0; axis < rearrange.type.shape.size(); ++axis) {
    for (const int outer : std::exchange(sources, {})) {
      for (int i = 0; i < rearrange.type.shape[axis]; ++i)
        sources.push_back(static_cast<int>(outer + int64_t{i} * rearrange.list("steps")[axis]));
    }
  }
  return sources;
}

// True for a function of each value alone, which gives the same result before a rearrangement as after it.
bool is_activation(const Value& node) {
  const OpTraits& traits = node->op->traits;
  return traits.element_wise && !traits.broadcasts && !traits.converts;
}

Value with_joined_rearrangements(const Value& outer, bool is_only_user) {
  if (!is_op(outer, ops::kRearrange) || !is_only_user) return nullptr;
  std::vector<Value> between;
  Value inner = outer->inputs[0];
  for (; is_op(inner, ops::kReshape) || is_activation(inner); inner = inner->inputs[0]) {
    if (!is_op(inner, ops::kReshape)) between.insert(between.begin(), inner);
  }
  if (!is_op(inner, ops::kRearrange)) return nullptr;
  std::vector<int> sources = sources_of(*outer), steps(outer->type.shape.size());
  const std::vector<int> inner_sources = sources_of(*inner);
  for (int& source : sources) source = inner_sources[source];
  for (size_t axis = steps.size(), apart = 1; axis-- > 0; apart *= outer->type.shape[axis]) {
    if (outer->type.shape[axis] > 1) steps[axis] = sources[apart] - sources[0];
  }
  // The two rearrangements together may not be expressible as one stride for each axis.
  Node joined{outer->op,
              inner->inputs,
              {{"shape", outer->type.shape}, {"steps", steps}, {"first", sources[0]}},
              outer->type,
              outer->name};
  if (sources_of(joined) != sources) return nullptr;
  const bool moves_nothing = std::ssize(sources) == inner->in(0).count() &&
                             std::ranges::adjacent_find(sources, std::greater_equal()) == sources.end();
  Value result = moves_nothing ? ops::reshape(inner->inputs[0], outer->type.shape) : make(std::move(joined));
  for (const Value& step : between) {
    std::vector<Value> inputs = step->inputs;
    inputs[0] = result;
    result = with_inputs(step, std::move(inputs));
  }
  return result;
}

}  // namespace

Graph fold_rearrangements(const Graph& graph) { return fold_each(graph, with_joined_rearrangements); }

}  // namespace motesmith
