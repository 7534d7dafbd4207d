#pragma once

#include <numeric>

#include "energy/resource_graph.h"

// These are the features that the network sees of a node. Stored estimators depend on all of them; see
// kEstimatorVersion.
namespace motesmith {

// A node has this many counts of elementary operations, each of which has a price in energy.
inline constexpr int kCountKinds = 7;
using Counts = std::array<double, kCountKinds>;
Counts counts_of(const ResourceNode& node);
inline double sum_of(std::span<const double> parts) { return std::reduce(parts.begin(), parts.end()); }

// Returns a name such as "conv" or "conv in floats". Nodes of one kind run the same kernels.
std::string kind_of(const ResourceNode& node);

// The features are the 21 of the published estimator, then Motesmith's own, and then one for each of `kinds`.
inline constexpr int kPosterFeatures = 21, kFixedFeatures = 56;
std::vector<float> features_of(const ResourceNode& node, const std::vector<std::string>& kinds);

// These sizes show whether a node is like those of its kind in the training data.
inline constexpr std::array kSizeNames{"work",           "values read",     "values written",
                                       "input channels", "output channels", "taps"};
using NodeSizes = std::array<double, kSizeNames.size()>;
NodeSizes sizes_of(const ResourceNode& node);

}  // namespace motesmith
