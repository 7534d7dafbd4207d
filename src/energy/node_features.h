#pragma once

#include <numeric>

#include "energy/resource_graph.h"

// What the network sees of a node. Stored estimators depend on all of it: see estimator.h.
namespace motesmith {

// The things that a step does many of, each at some price.
inline constexpr int kCountKinds = 7;
using Counts = std::array<double, kCountKinds>;
Counts counts_of(const ResourceNode& node);
inline double sum_of(std::span<const double> parts) { return std::reduce(parts.begin(), parts.end()); }

// Nodes of one kind run the same kernels: "conv", or "conv in floats".
std::string kind_of(const ResourceNode& node);

// The poster's 21, then ours, and then one for each of `kinds`.
inline constexpr int kPosterFeatures = 21, kFixedFeatures = 56;
std::vector<float> features_of(const ResourceNode& node, const std::vector<std::string>& kinds);

// By these a node is like others of its kind, or not.
inline constexpr std::array kSizeNames{"work",           "values read",     "values written",
                                       "input channels", "output channels", "taps"};
using NodeSizes = std::array<double, kSizeNames.size()>;
NodeSizes sizes_of(const ResourceNode& node);

}  // namespace motesmith
