#include "train/learner.h"

#include <algorithm>
#include <cmath>

#include "ops/differentiate.h"
#include "ops/nn/winograd_conv.h"
#include "ops/ops.h"
#include "train/flush_to_zero.h"
#include "train/labelled_rows.h"

namespace motesmith {
namespace {

// Finds the values that depend only on parameters, and that the steps of each example read.
std::vector<Value> derived_weights(const Graph& network) {
  const std::set<Value> varying = varying_values(network);
  std::set<Value> learned;
  std::vector<Value> derived;
  for (const Value& node : schedule(network)) {
    if (node->op->role == Role::parameter) learned.insert(node);
    for (const Value& input : node->inputs) {
      if (!learned.contains(input)) continue;
      if (!varying.contains(node)) {
        learned.insert(node);
      } else if (!input->data && std::ranges::count(derived, input) == 0) {
        derived.push_back(input);
      }
    }
  }
  return derived;
}

// The last layer's parameters come first, so that each layer's gradient is used while it is still in cache.
std::vector<Value> parameters_of(const Graph& graph) {
  std::vector<Value> parameters = schedule(graph);
  std::erase_if(parameters, [](const Value& node) { return node->op->role != Role::parameter; });
  std::ranges::reverse(parameters);
  return parameters;
}

// Splits a batch into parts of nearly equal size, since a few left-over examples would mislead batch
// normalisation.
std::vector<std::span<const Example>> parts_of(std::span<const Example> batch, const Plan& plan) {
  std::vector<std::span<const Example>> parts((batch.size() + plan.examples() - 1) / plan.examples());
  for (size_t i = 0, first = 0; i < parts.size(); first += parts[i++].size())
    parts[i] = batch.subspan(first, (batch.size() - first) / (parts.size() - i));
  return parts;
}

}  // namespace

Graph cross_entropy_loss(const Graph& network) {
  const Value &output = network.outputs.at(0), target = ops::input("target", output->type);
  return {{network.inputs.at(0), target}, {ops::cross_entropy(output, target)}};
}

Graph squared_error_loss(const Graph& network) {
  const Value &output = network.outputs.at(0), target = ops::input("target", output->type);
  return {{network.inputs.at(0), target}, {ops::squared_error(output, target)}};
}

Value total_of(const Value& x) {
  const int count = x->type.count();
  return ops::scaled(ops::mean(ops::reshape(x, {count, 1})), static_cast<float>(count));
}

Graph binary_loss(const Graph& network) {
  const Value &logits = network.outputs.at(0), target = ops::input("target", logits->type);
  return {{network.inputs.at(0), target},
          {total_of(ops::subtract(ops::softplus(logits), ops::multiply(logits, target)))}};
}

Learner::Learner(Graph network, const LearnerOptions& options)
    : network_(std::move(network)),
      options_(options),
      random_(options.seed),
      weights_(parameters_of(network_), options.projection) {
  build_plans(parameters_of(network_));
  show_parameters(0);
}

void Learner::build_plans(const std::vector<Value>& parameters) {
  Plan::Bindings bindings = weights_.bindings();
  std::map<Value, float*> totals;
  for (const Value& parameter : parameters) totals[parameter] = weights_.gradient(parameter);

  const Graph network = ops::with_winograd(network_);
  const std::vector<Value> derived = derived_weights(network);
  std::vector<Value> seeds;
  seeds.reserve(derived.size());
  for (const Value& value : derived) seeds.push_back(ops::input("gradient", value->type));
  derive_plan_ = std::make_unique<Plan>(Graph{{}, derived}, 1, bindings);
  Graph chain{seeds};
  std::vector<Value> sources = parameters;
  const std::vector<Value> behind = schedule({{}, derived});
  std::erase_if(sources, [&](const Value& parameter) { return std::ranges::count(behind, parameter) == 0; });
  chain.outputs = differentiate(derived, seeds, sources);
  for (const Value& source : sources) bindings.totals.push_back(totals.at(source));
  chain_plan_ = std::make_unique<Plan>(chain, 1, bindings);

  std::map<Value, Value> stand_ins;
  for (size_t i = 0; i < derived.size(); ++i) {
    const Value& stand_in = stand_ins[derived[i]] =
        ops::parameter("", *ops::zeros(derived[i]->type.shape)->data);
    bindings.parameters[stand_in] = derive_plan_->output(i);
    totals[stand_in] =
        derived_gradients_.emplace_back(chain_plan_->input(i), derived[i]->type.count()).data();
  }
  bound_network_ = substitute(network, stand_ins);
  const Graph loss = options_.loss(bound_network_);
  if (loss.inputs.size() > 1) target_floats_ = loss.inputs[1]->type.count();
  bindings.totals.clear();
  bindings_ = bindings;
  loss_plan_ = std::make_unique<Plan>(loss, options_.batch_size, bindings);
  const std::vector<Value> used = parameters_of(loss);
  for (const Value& parameter : used) bindings.totals.push_back(totals.at(parameter));
  Graph gradients{loss.inputs};
  if (options_.extra_loss) {
    const Value& output = bound_network_.outputs[0];
    const std::vector<Value> pulls{ops::input("counts", floats({1})), ops::input("gradients", output->type)};
    std::ranges::copy(pulls, std::back_inserter(gradients.inputs));
    gradients.outputs = differentiate({loss.outputs[0], output}, pulls, used);
  } else {
    gradients.outputs = differentiate(loss.outputs, {ops::constant(Tensor::of<float>({1}))}, used);
  }
  if (options_.keeps_losses) gradients.outputs.push_back(loss.outputs[0]);
  gradient_plan_ = std::make_unique<Plan>(gradients, options_.batch_size, bindings);
  // This plan is smaller than the gradient's, so it can take the same examples at a time, and normalises and
  // drops them in the same way.
  if (options_.extra_loss) answer_plan_ = plan_of(own_loss, gradient_plan_->examples());
}

std::unique_ptr<Plan> Learner::plan_of(const Loss& make, int most_examples) const {
  return std::make_unique<Plan>(make(bound_network_), most_examples, bindings_);
}

void Learner::load(Plan& plan, std::span<const Example> examples) const {
  const int inputs = network_.inputs[0]->type.count();
  for (size_t i = 0; i < examples.size(); ++i) {
    std::copy_n(examples[i].input, inputs, plan.input(0) + i * inputs);
    if (target_floats_ > 0 && examples[i].target && &plan != answer_plan_.get())
      std::copy_n(examples[i].target, target_floats_, plan.input(1) + i * target_floats_);
  }
}

// `noises` is a copy, so that the gradient's run draws the same dropout masks again.
std::vector<float> Learner::add_extra_gradients(std::span<const Example> batch, Random noises) {
  Plan& plan = *answer_plan_;
  plan.refresh();
  const size_t width = network_.outputs[0]->type.count();
  std::vector<float> outputs, gradients(batch.size() * width);
  for (const std::span<const Example> part : parts_of(batch, plan)) {
    load(plan, part);
    plan.run(static_cast<int>(part.size()), noises.next() | 1, options_.allows_bfloat16);
    outputs.insert(outputs.end(), plan.output(0), plan.output(0) + part.size() * width);
  }
  if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); })) throw Diverged();
  options_.extra_loss(batch, outputs, gradients);
  return gradients;
}

void Learner::step(std::span<const Example> batch, float learning_rate, double progress) {
  [[maybe_unused]] const FlushToZero flush;
  const std::vector<float> gradients =
      options_.extra_loss ? add_extra_gradients(batch, random_) : std::vector<float>();
  const size_t width = gradients.size() / batch.size(), counts = target_floats_ > 0 ? 2 : 1;
  Plan& plan = *gradient_plan_;
  step_losses_.clear();
  for (const std::span<const Example> part : parts_of(batch, plan)) {
    load(plan, part);
    for (size_t i = 0; options_.extra_loss && i < part.size(); ++i) {
      plan.input(counts)[i] = part[i].origin == Origin::labelled ? 1 : 0;
      std::copy_n(&gradients[(&part[i] - batch.data()) * width], width, plan.input(counts + 1) + i * width);
    }
    plan.run(static_cast<int>(part.size()), random_.next() | 1, options_.allows_bfloat16);
    if (options_.keeps_losses) std::copy_n(plan.output(0), part.size(), std::back_inserter(step_losses_));
  }
  chain_plan_->run(1);
  for (const std::span<float> gradient : derived_gradients_) std::ranges::fill(gradient, 0.0F);
  weights_.update(options_.optimiser, learning_rate, options_.weight_decay,
                  std::ranges::count(batch, Origin::labelled, &Example::origin));
  show_parameters(progress);
}

void Learner::show_parameters(double progress) {
  weights_.project(progress);
  for (Plan* plan : {derive_plan_.get(), chain_plan_.get(), gradient_plan_.get()}) plan->refresh();
}

double Learner::loss(std::span<const Example> examples) {
  Plan& plan = *loss_plan_;
  plan.refresh();
  double total = 0;
  for (size_t at = 0; at < examples.size(); at += plan.examples()) {
    const auto part = examples.subspan(at, std::min<size_t>(plan.examples(), examples.size() - at));
    load(plan, part);
    plan.run(static_cast<int>(part.size()));
    for (size_t i = 0; i < part.size(); ++i) total += plan.output(0)[i];
  }
  return total / static_cast<double>(examples.size());
}

Graph Learner::network() const {
  std::map<Value, Value> trained;
  for (const auto& [node, values] : weights_.values())
    trained[node] = ops::parameter(node->name, {node->type, to_bytes(values)});
  return substitute(network_, trained);
}

}  // namespace motesmith
