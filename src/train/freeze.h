#pragma once

#include "train/labelled_rows.h"

namespace motesmith {

inline constexpr size_t kStatisticsRows = 1024;

// A network without what only training needs. Batch normalisation takes the statistics of a sample of `rows`
// and moves into the layer before it, derived weights become parameters, and dropout and traces go.
Graph frozen(const Graph& network, const LabelledRows& data, std::span<const int> rows);

}  // namespace motesmith
