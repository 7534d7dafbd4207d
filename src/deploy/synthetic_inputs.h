#pragma once

#include "graph/graph.h"

// Inputs that can be stored and shipped in place of recorded ones.
namespace motesmith {

// The mean and spread of fewer rows would come close to giving the rows away.
inline constexpr int kFewestRowsAlone = 16;

// Gives seeded noise for the program's `run` entry. It keeps only each channel's mean, standard deviation and
// smoothness, blended from the first example's to the last's. Examples of fewer than kFewestRowsAlone rows
// are pooled.
std::vector<Bytes> synthetic_windows(const Program& program, const std::vector<Bytes>& examples,
                                     size_t count);

// Picks the two synthetic windows whose outputs are least saturated, and differ if possible.
std::vector<Bytes> self_test_windows(const Program& program, const std::vector<Bytes>& examples);

}  // namespace motesmith
