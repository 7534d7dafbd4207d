#include "train/constraints/violations.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/differentiate.h"

namespace motesmith {
namespace {

constexpr double kLeastAcceptanceGradient = 0.1;

// Computes the log-sum-exp of the logits, leaving out that of output `except`.
double energy_of(std::span<const float> logits, int except = -1) {
  double most = -HUGE_VAL, sum = 0;
  for (int i = 0; i < std::ssize(logits); ++i) most = i == except ? most : std::max<double>(most, logits[i]);
  for (int i = 0; i < std::ssize(logits); ++i) sum += i == except ? 0 : std::exp(logits[i] - most);
  return most + std::log(sum);
}

void add_energy_gradients(const ExampleOutput& result, double weight, int except = -1) {
  const double energy = energy_of(result.outputs, except);
  for (int i = 0; i < std::ssize(result.outputs); ++i) {
    if (i != except) result.gradients[i] += static_cast<float>(weight * std::exp(result.outputs[i] - energy));
  }
}

int label_of(const ExampleOutput& result) {
  const float* target = result.example.target;
  return static_cast<int>(std::max_element(target, target + result.outputs.size()) - target);
}

void rank_class(std::span<const ExampleOutput> batch, int label, double margin,
                const ViolationWeight& weigh) {
  struct Ranked {
    const ExampleOutput* result;
    double odds, gradient = 0;
  };
  std::vector<Ranked> own, others;
  for (const ExampleOutput& result : batch) {
    if (result.example.origin != Origin::labelled && result.example.origin != Origin::rare) continue;
    (label_of(result) == label ? own : others)
        .push_back({&result, result.outputs[label] - energy_of(result.outputs, label)});
  }
  if (own.empty() || others.empty()) return;
  const auto count = static_cast<double>(others.size());
  // This gain makes a class's constraints together weigh as much as the loss, however rare the class is.
  const double gain = static_cast<double>(own.size() + others.size()) / static_cast<double>(own.size());
  for (Ranked& one : own) {
    double amount = 0;
    for (const Ranked& other : others) amount += std::max(margin + other.odds - one.odds, 0.0) / count;

    const double weight = weigh(one.result->example, amount) * gain / count;
    for (Ranked& other : others) {
      if (margin + other.odds <= one.odds) continue;
      other.gradient += weight;
      one.gradient -= weight;
    }
  }
  std::ranges::copy(others, std::back_inserter(own));
  for (const Ranked& one : own) {
    one.result->gradients[label] += static_cast<float>(one.gradient);
    add_energy_gradients(*one.result, -one.gradient, label);
  }
}

}  // namespace

ViolationFunction margin_violation(const Graph& margin, float ignored_from) {
  const Value gradient =
      differentiate(margin.outputs, {ops::constant(Tensor::of<float>({1}))}, {margin.inputs[0]})[0];
  const auto plan = std::make_shared<Plan>(Graph{margin.inputs, {margin.outputs[0], gradient}}, 1);
  const int context = margin.inputs.size() > 1 ? margin.inputs[1]->type.count() : 0;
  return [=](std::span<const ExampleOutput> batch, const ViolationWeight& weigh) {
    for (const ExampleOutput& result : batch) {
      if (!result.example.is_natural()) continue;
      std::ranges::copy(result.outputs, plan->input(0));
      if (context > 0) std::copy_n(result.example.context, context, plan->input(1));
      plan->run(1);
      const float amount = std::max(-plan->output(0)[0], 0.0F);
      if (!(amount < ignored_from)) continue;
      const float weight = weigh(result.example, amount);
      for (size_t i = 0; amount > 0 && i < result.gradients.size(); ++i)
        result.gradients[i] -= weight * plan->output(1)[i];
    }
  };
}

ViolationFunction ranking_violation(std::vector<int> labels, double margin) {
  return [labels = std::move(labels), margin](std::span<const ExampleOutput> batch,
                                              const ViolationWeight& weigh) {
    for (const int label : labels) rank_class(batch, label, margin, weigh);
  };
}

ViolationFunction energy_score_violation(Origin origin) {
  return [origin](std::span<const ExampleOutput> batch, const ViolationWeight& weigh) {
    const double sign = origin == Origin::unlabelled ? 1 : -1;
    for (const ExampleOutput& result : batch) {
      if (result.example.origin != origin) continue;
      const double energy = energy_of(result.outputs), amount = 1 / (1 + std::exp(-sign * energy));
      // The gradient has a floor, because an input that is far louder than the labelled ones has an energy at
      // which the sigmoid is flat.
      const double gradient =
          std::max(amount * (1 - amount), sign > 0 && energy > 0 ? kLeastAcceptanceGradient : 0);
      add_energy_gradients(result, weigh(result.example, amount) * sign * gradient);
    }
  };
}

ViolationFunction cross_entropy_violation(Origin origin) {
  return [origin](std::span<const ExampleOutput> batch, const ViolationWeight& weigh) {
    for (const ExampleOutput& result : batch) {
      if (result.example.origin != origin) continue;
      const std::span target(result.example.target, result.outputs.size());
      const double total = std::accumulate(target.begin(), target.end(), 0.0);
      const double loss = total * energy_of(result.outputs) -
                          std::inner_product(target.begin(), target.end(), result.outputs.begin(), 0.0);
      const float weight = weigh(result.example, loss);
      add_energy_gradients(result, weight * total);
      for (size_t i = 0; i < target.size(); ++i) result.gradients[i] -= weight * target[i];
    }
  };
}

}  // namespace motesmith
