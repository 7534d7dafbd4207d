#include "energy/estimator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace motesmith {
namespace {

// A size may lie this factor outside the training range, and nodes outside it may make up this share of a
// graph.
constexpr double kSizeSlack = 1.5, kMostUnusualShare = 0.05;

// Says how the node is out of distribution, or returns an empty string if it is not.
std::string out_of_distribution_reason(const ResourceNode& node,
                                       const std::map<std::string, SizeRange>& seen) {
  const std::string kind = kind_of(node);
  if (!seen.contains(kind)) return fmt::format("it saw no {}", kind);
  const auto& [least, most] = seen.at(kind);
  const NodeSizes sizes = sizes_of(node);
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] * kSizeSlack < least[i] || sizes[i] > most[i] * kSizeSlack)
      return fmt::format("one {} has {:.0f} {}, and it saw {:.0f} to {:.0f}", kind, sizes[i], kSizeNames[i],
                         least[i], most[i]);
  }
  return "";
}

// An unusual node's predicted energy cannot be trusted to show whether it matters, so its work is weighed
// too.
std::string out_of_distribution_reason(const ResourceGraph& graph, const std::vector<double>& energies,
                                       const std::map<std::string, SizeRange>& seen) {
  const double all_energy = sum_of(energies);
  double all_work = 1, unusual = 0, largest = 0;
  for (const ResourceNode& node : graph) all_work += counts_of(node)[0];
  std::string reason;
  for (size_t i = 0; i < graph.size(); ++i) {
    std::string own = out_of_distribution_reason(graph[i], seen);
    if (own.empty()) continue;
    const double share = std::max(energies[i] / all_energy, counts_of(graph[i])[0] / all_work);
    unusual += share;
    if (share > largest) reason = std::move(own);
    largest = std::max(largest, share);
  }
  return unusual > kMostUnusualShare ? reason : "";
}

}  // namespace

EnergyPredictor::EnergyPredictor(Estimator estimator) : estimator_(std::move(estimator)) {
  for (const DagWeights& member : estimator_.members) networks_.emplace_back(member);
}

EnergyPrediction EnergyPredictor::predict(const ResourceGraph& graph) const {
  const EncodedGraph encoded(graph, estimator_.kinds);
  std::vector<double> logs, by_node(graph.size());
  {
    const std::scoped_lock lock(mutex_);
    for (DagNetwork& network : networks_) {
      const std::vector<double> energies = network.run(encoded);
      std::ranges::transform(by_node, energies, by_node.begin(), std::plus());
      logs.push_back(std::log(std::max(sum_of(energies), 1e-12)));
    }
  }
  const auto count = static_cast<double>(logs.size());
  const double mean = sum_of(logs) / count;
  double squares = 0;
  for (const double value : logs) squares += (value - mean) * (value - mean);
  const double std_dev = std::sqrt(squares / (count - 1)),
               margin = std::max(estimator_.log_margin, 2 * std_dev);
  return {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin), std_dev,
          out_of_distribution_reason(graph, by_node, estimator_.seen)};
}

}  // namespace motesmith
