#include <cmath>

#include "train/constraints/violations.h"

namespace motesmith {
namespace {

double log_of_sum(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return std::isinf(low) ? high : high + std::log1p(std::exp(low - high));
}

// Sums over the diagram's paths in log space, and visits only the nodes that an example's given Booleans
// leave reachable.
class SemanticLoss {
 public:
  explicit SemanticLoss(std::shared_ptr<const Diagram> diagram)
      : diagram_(std::move(diagram)), nodes_(diagram_->nodes.size()), chances_(diagram_->outputs) {
    nodes_[Diagram::kRefuses].log_mass = -HUGE_VAL;
  }

  void operator()(std::span<const ExampleOutput> batch, const ViolationWeight& weigh) {
    for (const ExampleOutput& result : batch) {
      if (!result.example.is_natural()) continue;
      set_chances(result.outputs);
      givens_ = result.example.context;
      ++visit_;
      order_.clear();
      const int root = summed(diagram_->root());
      if (std::isinf(nodes_[root].log_mass)) continue;
      const float weight = weigh(result.example, std::max(-nodes_[root].log_mass, 0.0));
      if (weight > 0) add_gradients(root, weight, result.gradients);
    }
  }

 private:
  struct Chance {
    double value, log_false, log_true;
  };
  struct Visited {
    double log_mass = 0, flow = 0;
    int low = 0, high = 0;
    int64_t visit = 0;
  };

  // With exclusive classes, the probability that one is true already implies that the others are false.
  void set_chances(std::span<const float> logits) {
    double all = -HUGE_VAL;
    for (size_t i = 0; diagram_->is_exclusive && i < logits.size(); ++i) all = log_of_sum(all, logits[i]);
    for (size_t i = 0; i < logits.size(); ++i) {
      const double total = diagram_->is_exclusive ? all : log_of_sum(0, logits[i]);
      chances_[i] = {std::exp(logits[i] - total), diagram_->is_exclusive ? 0 : -total, logits[i] - total};
    }
  }

  // Returns the first node from here whose variable is not a given Boolean.
  int summed(int index) {
    const Diagram::Branch* branch = &diagram_->nodes[index];
    for (; index > Diagram::kAccepts && branch->variable >= diagram_->outputs;
         branch = &diagram_->nodes[index])
      index = givens_[branch->variable - diagram_->outputs] != 0 ? branch->high : branch->low;
    if (index <= Diagram::kAccepts || nodes_[index].visit == visit_) return index;
    const int low = summed(branch->low), high = summed(branch->high);
    const Chance& chance = chances_[branch->variable];
    nodes_[index] = {
        log_of_sum(chance.log_false + nodes_[low].log_mass, chance.log_true + nodes_[high].log_mass), 0, low,
        high, visit_};
    order_.push_back(index);
    return index;
  }

  // A node's flow is the share of the accepted mass that passes through it.
  void add_gradients(int root, double weight, std::span<float> gradients) {
    nodes_[root].flow = weight;
    for (auto index = order_.rbegin(); index != order_.rend(); ++index) {
      const Visited& node = nodes_[*index];
      if (node.flow == 0) continue;
      const int variable = diagram_->nodes[*index].variable;
      const Chance& chance = chances_[variable];
      const double through_high =
          std::isinf(nodes_[node.low].log_mass)
              ? node.flow
              : node.flow * std::exp(chance.log_true + nodes_[node.high].log_mass - node.log_mass);
      nodes_[node.high].flow += through_high;
      nodes_[node.low].flow += node.flow - through_high;
      gradients[variable] +=
          static_cast<float>((diagram_->is_exclusive ? 0 : node.flow * chance.value) - through_high);
    }
    for (size_t i = 0; diagram_->is_exclusive && i < gradients.size(); ++i)
      gradients[i] += static_cast<float>(weight * chances_[i].value);
  }

  std::shared_ptr<const Diagram> diagram_;
  std::vector<Visited> nodes_;
  std::vector<Chance> chances_;
  std::vector<int> order_;
  const float* givens_ = nullptr;
  int64_t visit_ = 0;
};

}  // namespace

ViolationFunction semantic_loss(std::shared_ptr<const Diagram> diagram) {
  return SemanticLoss(std::move(diagram));
}

}  // namespace motesmith
