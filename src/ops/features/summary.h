#pragma once

#include "graph/graph.h"
#include "graph/lowering.h"

extern "C" {
#include "runtime/features/summary/ms_summary.h"
}

// These ops give the float features of ops.h in fewer passes over the signal. They have no gradients.
namespace motesmith::ops {

// Computes the statistics in `wanted`, a sum of MS_WANT_MEAN and the like, and any that they need. The result
// has a row for each, and x must be finite.
Value summary(const Value& x, int wanted);
// Returns the row that one statistic has in such a summary. The maximum's follows that of MS_WANT_EXTREMES.
int summary_row(int wanted, int statistic);
// True if such a summary has a row for the statistic.
bool summary_has(int wanted, int statistic);

// Emits the calls that write the wanted extremes and quartiles of the node's first input. At least one
// quartile must be wanted, and of a fixed-point signal just the three quartiles.
void lower_order_statistics(const Node& node, Lowering& to, int wanted, const Place& out);

// A periodogram needs at least this many rows.
inline constexpr int kShortestPeriodogram = 5;
// Computes `spectrum`, given the mean of each channel.
Value periodogram(const Value& x, const Value& means);
// Computes its `max_power`, with no memory for the other bins.
Value periodogram_peak(const Value& x, const Value& means);

}  // namespace motesmith::ops
