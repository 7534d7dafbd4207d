#pragma once

#include <memory>
#include <span>

#include "base/random.h"
#include "train/weight_store.h"

namespace motesmith {

// Only a labelled example counts toward the loss. Constraints see the others too.
enum class Origin { labelled, unlabelled, attacked, rare };

struct Example {
  const float* input;
  const float* target;  // null if it is unlabelled
  Origin origin = Origin::labelled;
  int row = 0;
  const float* context = nullptr;

  // Whether it is as the field gives it, and not a further copy that one constraint asked for.
  bool is_natural() const { return origin == Origin::labelled || origin == Origin::unlabelled; }
};

// From a batch's outputs to the gradients of any further losses with respect to them, which start at 0.
using ExtraLossGradient = std::function<void(std::span<const Example> batch, std::span<const float> outputs,
                                             std::span<float> gradients)>;

// From a network to its loss on one example, as a graph of the network's input and of any target.
using Loss = std::function<Graph(const Graph& network)>;
Graph cross_entropy_loss(const Graph& network);
Graph squared_error_loss(const Graph& network);
// Each output is the logit of a yes or no of its own.
Graph binary_loss(const Graph& network);
// For a network whose one output is its loss.
inline Graph own_loss(const Graph& network) { return network; }

// log(1 + exp(x)), which is minus the logarithm of the logistic of -x.
Value softplus(const Value& x);
// Of all the values.
Value total_of(const Value& x);

struct LearnerOptions {
  int batch_size = 32;
  Loss loss = cross_entropy_loss;
  Optimiser optimiser = Optimiser::adam;
  float weight_decay = 0;  // decoupled, as in AdamW
  uint64_t seed = 0;
  Projection projection;
  ExtraLossGradient extra_loss;
};

// A network's parameters under an optimiser.
class Learner {
 public:
  // `network` has one input.
  Learner(Graph network, const LearnerOptions& options);

  void step(std::span<const Example> batch, float learning_rate, double progress = 1);
  // The mean, with dropout off.
  double loss(std::span<const Example> examples);
  // The network with its parameters as they are now.
  Graph network() const;
  bool is_finite() const { return weights_.is_finite(); }
  // For any graph that is made from the network. It reads the parameters as they are at each refresh.
  std::unique_ptr<Plan> plan_of(const Loss& make, int most_examples) const;

 private:
  void build_plans(const std::vector<Value>& parameters);
  void load(Plan& plan, std::span<const Example> examples) const;
  std::vector<float> add_extra_gradients(std::span<const Example> batch, Random noises);
  void show_parameters(double progress);

  Graph network_, bound_network_;  // the second has stand-ins for derived weights
  Plan::Bindings bindings_;
  LearnerOptions options_;
  Random random_;
  WeightStore weights_;
  int target_floats_ = 0;
  std::unique_ptr<Plan> gradient_plan_, loss_plan_, answer_plan_;
  // Weights that are computed from parameters, such as normalised ones, are the same for the whole batch. So
  // they are derived once, and their summed gradients go back through `chain_plan_` once.
  std::unique_ptr<Plan> derive_plan_, chain_plan_;
  std::vector<std::span<float>> derived_gradients_;
};

}  // namespace motesmith
