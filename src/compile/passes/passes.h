#pragma once

#include <optional>

#include "base/target.h"
#include "compile/passes/optimise.h"
#include "graph/graph.h"

// A pass turns a graph into one that gives the same results. optimise.cpp has their order.
namespace motesmith {

// Runs a pass that looks at one node at a time. `fold` gets each node that has inputs, already connected to
// their replacements, and whether it is its first input's only user. It returns a replacement, or null.
Graph fold_each(const Graph& graph, const std::function<Value(const Value& node, bool is_only_user)>& fold);

// Computes the steps that depend on no input, unless the result would take more flash than its operands.
Graph fold_constants(const Graph& graph);
// Joins transposes and slices that follow one another, even with activations between them. PyTorch's
// converters leave a pair that cancels between any two layers.
Graph fold_rearrangements(const Graph& graph);
// Moves explicit padding into the convolution or the pool that reads it.
Graph fold_padding(const Graph& graph);
// Moves a constant scale or offset into the float layer before it. In int8, that would change the rounding.
Graph fold_batch_norm(const Graph& graph);
// Drops clamps that saturation implies, moves ReLUs into their layers, and joins tables and changes of scale.
Graph fold_activations(const Graph& graph);

// Finds channels that have one value whatever the input, such as an all-zero filter's, and moves their part
// into the biases of the layers that read them.
Graph fold_constant_channels(const Graph& graph);
// Removes channels that no output depends on.
Graph remove_dead_channels(const Graph& graph);

// Orders the steps of a branching graph for the least peak memory, as µNAS does. It leaves every layer
// with its least scratch memory.
Graph order_steps(const Graph& graph);
// Reduces memory by running neighbouring layers on one band of rows after another, so that the values between
// them never exist whole. Rows that two bands need are computed twice, so this is done only if the graph
// would not otherwise fit, or would fit only with its slow kernels.
Graph fuse_in_bands(const Graph& graph, int workspace_bytes, const Target& core);
// Does as fit_memory does, for a window that lies outside the workspace and is too large to copy into it. The
// first steps run in a loop over chunks of its rows. Returns nothing if they cannot.
std::optional<Graph> fit_in_chunks(const Graph& graph, const OptimiseOptions& options);
// Gives each layer as much scratch memory as is worth the speed that it buys. See ops::strip_of.
Graph choose_strips(const Graph& graph, int workspace_bytes, const Target& core, ScratchPrice price = {});

}  // namespace motesmith
