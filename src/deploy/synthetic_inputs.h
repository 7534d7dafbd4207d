#pragma once

#include "graph/graph.h"

// Synthetic inputs can be stored and shipped without revealing the recorded ones.
namespace motesmith {

// The mean and standard deviation of fewer rows than this would nearly reveal the rows.
inline constexpr int kFewestRowsAlone = 16;

// Generates seeded noise for the program's `run` entry. It keeps only each channel's mean, standard deviation
// and smoothness, which are interpolated from the first example's to the last's. Examples with fewer than
// kFewestRowsAlone rows are pooled.
std::vector<Bytes> synthetic_windows(const Program& program, const std::vector<Bytes>& examples,
                                     size_t count);

// Picks the two synthetic windows whose outputs are least saturated. It picks only one if all give the same
// outputs.
std::vector<Bytes> self_test_windows(const Program& program, const std::vector<Bytes>& examples);

}  // namespace motesmith
