#include "energy/dag_network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.h"
#include "ops/differentiate.h"
#include "ops/ops.h"
#include "train/flush_to_zero.h"
#include "train/labelled_rows.h"

namespace motesmith {
namespace {

constexpr int kUnits = 128, kLayers = 2, kBatchGraphs = 16, kMostVisits = 32;
// Below this relative error the loss is quadratic, and above it linear.
constexpr double kSmallError = 0.01;
// The log of a price's factor is limited to this, so that an unusual node cannot overflow.
constexpr float kMostLogFactor = 12;

// This is the order of each layer's tensors. The head's bias comes after the last layer's.
enum LayerTensor { kOwn, kBias, kFromPredecessors, kToHead, kLayerTensors };

using State = std::array<float, kUnits>;

std::vector<Value> parameters_from(const DagWeights& weights) {
  std::vector<Value> parameters;
  for (const Tensor& tensor : weights.tensors) parameters.push_back(ops::parameter("", tensor));
  return parameters;
}

// Builds the graph of one visit. It takes a node's features and each layer's message, and gives each layer's
// state and the log factors.
Graph visit_graph(const std::vector<Value>& parameters) {
  Graph graph{{ops::input("features", floats({parameters[kOwn]->type.rows()}))}};
  Value state = graph.inputs[0], head;
  for (int layer = 0; layer < kLayers; ++layer) {
    const Value* own = &parameters[layer * kLayerTensors];
    const Value message = graph.inputs.emplace_back(ops::input("message", floats({kUnits})));
    state = ops::add(ops::dense(state, own[kOwn], own[kBias]),
                     ops::dense(message, own[kFromPredecessors], ops::zeros({kUnits})), true);
    graph.outputs.push_back(state);
    const Value part = ops::dense(state, own[kToHead], head ? ops::zeros({kCountKinds}) : parameters.back());
    head = head ? ops::add(head, part) : part;
  }
  graph.outputs.push_back(head);
  return graph;
}

void add_share(const float* source, size_t sharers, float* total) {
  const float share = 1.0F / static_cast<float>(sharers);
  for (int unit = 0; unit < kUnits; ++unit) total[unit] += share * source[unit];
}

}  // namespace

EncodedGraph::EncodedGraph(const ResourceGraph& graph, const std::vector<std::string>& kinds) {
  nodes.reserve(graph.size());
  for (const ResourceNode& node : graph) {
    const size_t kind = std::ranges::find(kinds, kind_of(node)) - kinds.begin();
    Step& step = nodes.emplace_back(Step{features_of(node, kinds), counts_of(node), node.from, kind});
    for (const int earlier : node.from) step.depth = std::max(step.depth, nodes[earlier].depth + 1);
  }
}

std::vector<Shape> DagWeights::shapes(size_t kinds) {
  const int features = kFixedFeatures + static_cast<int>(kinds);
  std::vector<Shape> all;
  for (int layer = 0; layer < kLayers; ++layer)
    all.insert(all.end(),
               {{layer == 0 ? features : kUnits, kUnits}, {kUnits}, {kUnits, kUnits}, {kUnits, kCountKinds}});
  all.push_back({kCountKinds});
  return all;
}

DagWeights DagWeights::drawn(size_t kinds, const Counts& prices, uint64_t seed) {
  Random random(seed);
  DagWeights weights{.prices = std::vector(kinds + 1, prices)};
  for (const Shape& shape : shapes(kinds)) {
    // The messages' weights start at zero, since a node's cost depends mostly on the node itself.
    const bool is_drawn = shape.size() == 2 && weights.tensors.size() % kLayerTensors == kOwn;
    const double bound = is_drawn ? std::sqrt(3.0 / shape[0]) : 0;
    std::vector<float> values(floats(shape).count());
    for (float& value : values) value = static_cast<float>(random.uniform(-bound, bound));
    weights.tensors.push_back(Tensor::of(values, shape));
  }
  return weights;
}

void DagWeights::widen(size_t kinds) {
  prices.resize(kinds + 1, Counts(prices.back()));
  Tensor& first = tensors[kOwn];
  first.type.shape = shapes(kinds)[kOwn];
  first.bytes.resize(first.type.bytes());
}

struct DagNetwork::Visit {
  const EncodedGraph::Step* node;
  size_t graph, first;  // `first` is the index of the graph's first visit.
  std::array<State, kLayers> messages{}, states{}, gradients{};
  Counts microjoules{};
};

// The visits of a set of graphs, batched in order of depth.
struct DagNetwork::Sweep {
  Sweep(std::span<const EncodedGraph* const> graphs, size_t most_at_once) : gradients(graphs.size()) {
    std::map<int, std::vector<size_t>> by_depth;
    size_t count = 0;
    for (const EncodedGraph* graph : graphs) count += graph->nodes.size();
    visits.reserve(count);
    for (size_t graph = 0; graph < graphs.size(); ++graph) {
      const size_t first = visits.size();
      for (const EncodedGraph::Step& node : graphs[graph]->nodes) {
        by_depth[node.depth].push_back(visits.size());
        visits.push_back({&node, graph, first});
      }
    }
    for (const auto& [depth, places] : by_depth) {
      for (size_t i = 0; i < places.size(); ++i) {
        if (i % most_at_once == 0) batches.emplace_back();
        batches.back().push_back(&visits[places[i]]);
      }
    }
  }

  static void load(const Visit& visit, size_t row, Plan& plan) {
    std::ranges::copy(visit.node->features, plan.input(0) + row * visit.node->features.size());
    for (int layer = 0; layer < kLayers; ++layer)
      std::ranges::copy(visit.messages[layer], plan.input(1 + layer) + row * kUnits);
  }

  std::vector<Visit> visits;
  std::vector<std::vector<Visit*>> batches;
  std::vector<double> gradients;  // Each is the loss's gradient with respect to a graph's energy.
};

DagNetwork::DagNetwork(const DagWeights& weights)
    : prices_(weights.prices),
      parameters_(parameters_from(weights)),
      store_(parameters_),
      visit_(visit_graph(parameters_)),
      plan_(visit_, kMostVisits, store_.bindings()) {}

void DagNetwork::forward(Sweep& sweep) {
  for (const std::vector<Visit*>& batch : sweep.batches) {
    for (size_t row = 0; row < batch.size(); ++row) {
      Visit& visit = *batch[row];
      for (const int earlier : visit.node->from) {
        for (int layer = 0; layer < kLayers; ++layer)
          add_share(sweep.visits[visit.first + earlier].states[layer].data(), visit.node->from.size(),
                    visit.messages[layer].data());
      }
      Sweep::load(visit, row, plan_);
    }
    plan_.run(static_cast<int>(batch.size()));
    for (size_t row = 0; row < batch.size(); ++row) {
      Visit& visit = *batch[row];
      for (int layer = 0; layer < kLayers; ++layer)
        std::copy_n(plan_.output(layer) + row * kUnits, kUnits, visit.states[layer].begin());
      for (int kind = 0; kind < kCountKinds; ++kind) {
        const float factor =
            std::clamp(plan_.output(kLayers)[row * kCountKinds + kind], -kMostLogFactor, kMostLogFactor);
        visit.microjoules[kind] =
            visit.node->counts[kind] * prices_[visit.node->kind][kind] * std::exp(factor);
      }
    }
  }
}

void DagNetwork::backward(Sweep& sweep, Plan& plan) const {
  const size_t first_seed = visit_.inputs.size();
  for (auto batch = sweep.batches.rbegin(); batch != sweep.batches.rend(); ++batch) {
    for (size_t row = 0; row < batch->size(); ++row) {
      const Visit& visit = *(*batch)[row];
      Sweep::load(visit, row, plan);
      for (int layer = 0; layer < kLayers; ++layer)
        std::ranges::copy(visit.gradients[layer], plan.input(first_seed + layer) + row * kUnits);
      for (int kind = 0; kind < kCountKinds; ++kind)
        plan.input(first_seed + kLayers)[row * kCountKinds + kind] =
            static_cast<float>(sweep.gradients[visit.graph] * visit.microjoules[kind]);
    }
    plan.run(static_cast<int>(batch->size()));
    for (size_t row = 0; row < batch->size(); ++row) {
      const Visit& visit = *(*batch)[row];
      for (const int earlier : visit.node->from) {
        for (int layer = 0; layer < kLayers; ++layer)
          add_share(plan.output(layer) + row * kUnits, visit.node->from.size(),
                    sweep.visits[visit.first + earlier].gradients[layer].data());
      }
    }
  }
}

std::vector<double> DagNetwork::run(const EncodedGraph& graph) {
  Sweep sweep(std::array{&graph}, plan_.examples());
  forward(sweep);
  std::vector<double> microjoules(sweep.visits.size());
  std::ranges::transform(sweep.visits, microjoules.begin(),
                         [](const Visit& visit) { return sum_of(visit.microjoules); });
  return microjoules;
}

void DagNetwork::fit(const std::vector<const EncodedGraph*>& graphs, const std::vector<double>& microjoules,
                     const DagTraining& training) {
  [[maybe_unused]] const FlushToZero flush;
  Plan::Bindings bindings = store_.bindings();
  for (const Value& parameter : parameters_) bindings.totals.push_back(store_.gradient(parameter));
  std::vector<Value> seeds, varied = parameters_;
  for (const Value& output : visit_.outputs) seeds.push_back(ops::input("gradients", output->type));
  varied.insert(varied.end(), visit_.inputs.begin() + 1, visit_.inputs.end());
  Graph gradients{visit_.inputs, differentiate(visit_.outputs, seeds, varied)};
  gradients.inputs.insert(gradients.inputs.end(), seeds.begin(), seeds.end());
  Plan back(gradients, kMostVisits, bindings);

  Random random(training.seed);
  std::vector<size_t> order(graphs.size());
  std::iota(order.begin(), order.end(), 0);
  const size_t batches = (graphs.size() + kBatchGraphs - 1) / kBatchGraphs, steps = batches * training.epochs;
  for (size_t step = 0; step < steps; ++step) {
    const size_t batch = step % batches, first = batch * order.size() / batches;
    if (batch == 0) random.shuffle(order);
    std::vector<const EncodedGraph*> chosen((batch + 1) * order.size() / batches - first);
    for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = graphs[order[first + i]];
    Sweep sweep(chosen, std::min(plan_.examples(), back.examples()));
    forward(sweep);
    std::vector<double> totals(chosen.size());
    for (const Visit& visit : sweep.visits) totals[visit.graph] += sum_of(visit.microjoules);
    for (size_t i = 0; i < chosen.size(); ++i) {
      const double error = std::log(totals[i] / microjoules[order[first + i]]);
      sweep.gradients[i] = std::clamp(error / kSmallError, -1.0, 1.0) / totals[i];
    }
    backward(sweep, back);
    // The learning rate warms up over a twentieth of the steps, and then decays to zero.
    const double progress = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
    const auto rate = static_cast<float>(training.learning_rate * std::min(20 * progress, 1 - progress));
    store_.update(Optimiser::adam, rate, training.weight_decay, chosen.size());
    plan_.refresh();
    back.refresh();
  }
  if (!store_.is_finite()) throw Diverged();
}

DagWeights DagNetwork::weights() const {
  DagWeights now{.prices = prices_};
  for (const Value& parameter : parameters_)
    now.tensors.push_back({parameter->type, to_bytes(store_.values().at(parameter))});
  return now;
}

}  // namespace motesmith
