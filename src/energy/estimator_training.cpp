#include "energy/estimator_training.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "energy/row_json.h"

namespace motesmith {
namespace {

// Training from scratch sees about this many graphs, within bounds on its epochs.
constexpr int kGraphsSeen = 100'000, kFewestFreshEpochs = 20, kMostFreshEpochs = 500, kFineTuningEpochs = 100;

// Numbers the distinct graphs from 0 in order of first appearance, and returns each row's number.
std::vector<int> graph_numbers(const std::vector<EnergyRow>& rows) {
  std::map<std::string, int> known;
  std::vector<int> numbers(rows.size());
  for (size_t i = 0; i < rows.size(); ++i)
    numbers[i] = known.emplace(row_line({rows[i].graph}), known.size()).first->second;
  return numbers;
}

// Measurements of one graph share a fold.
std::vector<int> folds_for(const std::vector<EnergyRow>& rows, uint64_t seed) {
  std::vector<int> folds = graph_numbers(rows), order(std::ranges::max(folds) + 1);
  ensure(order.size() >= kFewestEnergyGraphs, "an estimator has enough graphs to learn from");
  std::iota(order.begin(), order.end(), 0);
  Random(seed).shuffle(order);
  for (int& fold : folds) fold = order[fold] % kEnergyFolds;
  return folds;
}

void take_note_of(const EnergyData& data, Estimator& estimator) {
  for (const EnergyRow& row : data.rows) {
    ++(row.is_measured ? estimator.measured_rows : estimator.emulated_rows);
    estimator.idle_mw += row.idle_mw / static_cast<double>(data.rows.size());
    for (const ResourceNode& node : row.graph) {
      const NodeSizes sizes = sizes_of(node);
      const auto [entry, is_new] = estimator.seen.try_emplace(kind_of(node), SizeRange{sizes, sizes});
      if (is_new) estimator.kinds.push_back(entry->first);
      for (size_t i = 0; i < sizes.size(); ++i) {
        entry->second.least[i] = std::min(entry->second.least[i], sizes[i]);
        entry->second.most[i] = std::max(entry->second.most[i], sizes[i]);
      }
    }
  }
}

// Returns initial weights with one price for each count, whatever the kind of node.
DagWeights fresh_weights(size_t kinds, const std::vector<const EncodedGraph*>& graphs,
                         const std::vector<double>& microjoules, uint64_t seed) {
  std::vector<std::vector<double>> parts(graphs.size(), std::vector<double>(kCountKinds));
  Counts totals{}, prices{};
  for (size_t i = 0; i < graphs.size(); ++i) {
    for (const EncodedGraph::Step& node : graphs[i]->nodes) {
      std::ranges::transform(parts[i], node.counts, parts[i].begin(), std::plus());
      std::ranges::transform(totals, node.counts, totals.begin(), std::plus());
    }
  }
  // The counts are normalised, so that each starts with a similar share.
  const auto over = [](double value, double total) { return total > 0 ? value / total : 0; };
  for (std::vector<double>& row : parts) std::ranges::transform(row, totals, row.begin(), over);
  std::ranges::transform(fit_factors(parts, microjoules), totals, prices.begin(), over);
  return DagWeights::drawn(kinds, prices, seed);
}

// Boards differ most in the cost of each kind of node, as when one has no FPU. Those factors are solved for
// directly, not learned.
DagWeights transferred(DagWeights weights, size_t kinds, const std::vector<const EncodedGraph*>& graphs,
                       const std::vector<double>& microjoules) {
  weights.widen(kinds);
  DagNetwork network(weights);
  std::vector<std::vector<double>> parts(graphs.size(), std::vector<double>(kinds + 1));
  for (size_t i = 0; i < graphs.size(); ++i) {
    const std::vector<double> energies = network.run(*graphs[i]);
    for (size_t node = 0; node < energies.size(); ++node)
      parts[i][graphs[i]->nodes[node].kind] += energies[node];
  }
  const std::vector<double> factors = fit_factors(parts, microjoules);
  for (size_t kind = 0; kind <= kinds; ++kind) {
    for (double& price : weights.prices[kind]) price *= factors[kind];
  }
  return weights;
}

DagTraining training_for(size_t rows, const EstimatorOptions& options) {
  if (options.base) return {options.epochs.value_or(kFineTuningEpochs), 3e-4F, 0, options.seed};
  const int epochs = std::clamp(kGraphsSeen / static_cast<int>(rows), kFewestFreshEpochs, kMostFreshEpochs);
  return {options.epochs.value_or(epochs), 2e-3F, 0.3F, options.seed};
}

// The rank is the conformal one, so that a new row lies within the margin 95 times in 100.
double margin_of(const std::vector<double>& predicted, const std::vector<EnergyRow>& rows) {
  std::vector<double> errors(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) errors[i] = std::abs(std::log(predicted[i] / rows[i].energy_uj));
  std::ranges::sort(errors);
  return errors[std::min((95 * (errors.size() + 1) + 99) / 100, errors.size()) - 1];
}

}  // namespace

ErrorSummary summarise_errors(const std::vector<double>& predicted, const std::vector<EnergyRow>& rows) {
  std::vector<double> errors(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) errors[i] = std::abs(predicted[i] / rows[i].energy_uj - 1);
  std::ranges::sort(errors);
  const double rank = 0.95 * static_cast<double>(errors.size() - 1);
  const auto below = static_cast<size_t>(rank);
  return {std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size()),
          std::lerp(errors[below], errors[std::min(below + 1, errors.size() - 1)], rank - std::floor(rank))};
}

int count_distinct_graphs(const std::vector<EnergyRow>& rows) {
  return rows.empty() ? 0 : std::ranges::max(graph_numbers(rows)) + 1;
}

TrainedEstimator train_estimator(const EnergyData& data, const EstimatorOptions& options) {
  const std::vector<EnergyRow>& rows = data.rows;
  Estimator estimator{data.testbed};
  if (options.base)
    std::tie(estimator.kinds, estimator.seen) = std::tie(options.base->kinds, options.base->seen);
  take_note_of(data, estimator);
  std::vector<EncodedGraph> encoded;
  EnergyRows all;
  for (const EnergyRow& row : rows) {
    encoded.emplace_back(row.graph, estimator.kinds);
    all.push_back(&row);
  }
  const std::vector<int> folds = folds_for(rows, options.seed);
  const DagTraining training = training_for(rows.size(), options);
  std::vector<double> by_network(rows.size()), by_ordinary(rows.size()), by_weighted(rows.size());
  estimator.members.resize(kEnergyFolds);
  in_parallel(kEnergyFolds, options.jobs, [&](int fold) {
    EnergyRows taught;
    std::vector<const EncodedGraph*> graphs;
    std::vector<double> microjoules;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (folds[i] == fold) continue;
      taught.push_back(&rows[i]);
      graphs.push_back(&encoded[i]);
      microjoules.push_back(rows[i].energy_uj);
    }
    DagTraining own = training;
    own.seed = derive_seed(training.seed, fold);
    const size_t kinds = estimator.kinds.size();
    DagNetwork network(options.base ? transferred(options.base->members.at(fold), kinds, graphs, microjoules)
                                    : fresh_weights(kinds, graphs, microjoules, own.seed));
    network.fit(graphs, microjoules, own);
    estimator.members[fold] = network.weights();
    const MacRegression ordinary = MacRegression::of(taught, false),
                        weighted = MacRegression::of(taught, true);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (folds[i] != fold) continue;
      by_network[i] = sum_of(network.run(encoded[i]));
      by_ordinary[i] = ordinary.predict(rows[i].graph);
      by_weighted[i] = weighted.predict(rows[i].graph);
    }
  });
  estimator.log_margin = margin_of(by_network, rows);
  estimator.ordinary = MacRegression::of(all, false);
  estimator.weighted = MacRegression::of(all, true);
  return {std::move(estimator), summarise_errors(by_network, rows), summarise_errors(by_ordinary, rows),
          summarise_errors(by_weighted, rows), training.epochs};
}

}  // namespace motesmith
