#pragma once

#include <functional>
#include <optional>

#include "graph/graph.h"

namespace motesmith {

// This is where a training ended, so that another can go on from there.
struct Checkpoint {
  std::map<std::string, Tensor> parameters;  // These are as they were before the network was frozen.
  double loss = 0;                           // This is the mean over a sample of the training rows.
  double passes = 0;                         // The network has seen each training row this many times.
  uint64_t rows_hash = 0;                    // This identifies those rows, which must never validate it.
};

std::map<std::string, Tensor> named_parameters(const Graph& network);

Bytes save_checkpoint(const Checkpoint& checkpoint);
// Returns nothing if the bytes are damaged, since a training can always start afresh.
std::optional<Checkpoint> load_checkpoint(const Bytes& bytes);

struct HeadStart {
  Graph network;
  double kept = 0;  // This share of what the parent had learned survived, judged by the loss.
};

// Gives an untrained network the checkpoint's parameters, by morphisms that keep the parent's function:
//
// - A wider layer's new channels keep their random weights, and the next layer ignores them.
// - A longer kernel has the parent's in its middle, and zeros around it.
// - A new layer starts as the identity, or near zero if that suits it better, as on a residual branch.
//
// Other changes damage the function, and `loss_of` shows how much. Returns nothing if too little survives.
std::optional<HeadStart> inherit(const Graph& network, const Checkpoint& parent,
                                 const std::function<double(const Graph&)>& loss_of);

}  // namespace motesmith
