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
  const float* target;  // An unlabelled example has no target.
  Origin origin = Origin::labelled;
  int row = 0;
  const float* context = nullptr;

  // True if the example comes from the data's own distribution, and is not an extra copy for one constraint.
  bool is_natural() const { return origin == Origin::labelled || origin == Origin::unlabelled; }
};

// Given a batch's outputs, this adds the gradients of any further losses to `gradients`, which start at 0.
using ExtraLossGradient = std::function<void(std::span<const Example> batch, std::span<const float> outputs,
                                             std::span<float> gradients)>;

// A loss turns a network into a graph from its input and any target to its loss on one example.
using Loss = std::function<Graph(const Graph& network)>;
Graph cross_entropy_loss(const Graph& network);
Graph squared_error_loss(const Graph& network);
// This is the binary cross-entropy, with each output as an independent logit.
Graph binary_loss(const Graph& network);
// This is for a network whose only output is already its loss.
inline Graph own_loss(const Graph& network) { return network; }

// Sums all the values of x.
Value total_of(const Value& x);

struct LearnerOptions {
  int batch_size = 32;
  Loss loss = cross_entropy_loss;
  Optimiser optimiser = Optimiser::adam;
  float weight_decay = 0;  // The decay is decoupled, as in AdamW.
  uint64_t seed = 0;
  Projection projection;
  ExtraLossGradient extra_loss;
  // This suits a network that will run in int8, which rounds more coarsely still. It affects only `step`.
  bool allows_bfloat16 = false;
  bool keeps_losses = false;  // See `step_losses`.
};

// A learner updates a network's parameters with an optimiser.
class Learner {
 public:
  // `network` has one input.
  Learner(Graph network, const LearnerOptions& options);

  void step(std::span<const Example> batch, float learning_rate, double progress = 1);
  // Returns the loss of each example of the last step, if the options keep them.
  std::span<const float> step_losses() const { return step_losses_; }
  // Returns the mean loss, with dropout off.
  double loss(std::span<const Example> examples);
  // Returns the network with its parameters as they are now.
  Graph network() const;
  bool is_finite() const { return weights_.is_finite(); }
  // Plans any graph that is made from the network. The plan reads the parameters as they are at each refresh.
  std::unique_ptr<Plan> plan_of(const Loss& make, int most_examples) const;

 private:
  void build_plans(const std::vector<Value>& parameters);
  void load(Plan& plan, std::span<const Example> examples) const;
  std::vector<float> add_extra_gradients(std::span<const Example> batch, Random noises);
  void show_parameters(double progress);

  Graph network_, bound_network_;  // The second has placeholders for derived weights.
  Plan::Bindings bindings_;
  LearnerOptions options_;
  Random random_;
  WeightStore weights_;
  int target_floats_ = 0;
  std::vector<float> step_losses_;
  std::unique_ptr<Plan> gradient_plan_, loss_plan_, answer_plan_;
  // Weights that are computed from parameters, such as normalised ones, are the same for the whole batch. So
  // they are derived once, and their summed gradients go back through `chain_plan_` once.
  std::unique_ptr<Plan> derive_plan_, chain_plan_;
  std::vector<std::span<float>> derived_gradients_;
};

}  // namespace motesmith
