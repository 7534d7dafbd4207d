#pragma once

#include "train/labelled_rows.h"

namespace motesmith {

inline constexpr size_t kStatisticsRows = 1024;

// Turns a trained network into one for inference. Batch normalisation takes the statistics of a sample of
// `rows` and is folded into the layer before it. Derived weights become parameters, and dropout and traces
// are removed.
Graph frozen(const Graph& network, const LabelledRows& data, std::span<const int> rows);

}  // namespace motesmith
