#include "train/gauges.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/differentiate.h"

namespace motesmith {
namespace {

constexpr double kLeastAcceptanceSlope = 0.1;

// The logarithm of the sum of the exponentials, but for that of output `except`.
double energy_of(std::span<const float> logits, int except = -1) {
  double most = -HUGE_VAL, sum = 0;
  for (int i = 0; i < std::ssize(logits); ++i) most = i == except ? most : std::max<double>(most, logits[i]);
  for (int i = 0; i < std::ssize(logits); ++i) sum += i == except ? 0 : std::exp(logits[i] - most);
  return most + std::log(sum);
}

void add_energy_slopes(const Answered& answered, double weight, int except = -1) {
  const double energy = energy_of(answered.outputs, except);
  for (int i = 0; i < std::ssize(answered.outputs); ++i) {
    if (i != except)
      answered.slopes[i] += static_cast<float>(weight * std::exp(answered.outputs[i] - energy));
  }
}

int label_of(const Answered& answered) {
  const float* target = answered.example.target;
  return static_cast<int>(std::max_element(target, target + answered.outputs.size()) - target);
}

void rank_class(std::span<const Answered> batch, int label, double margin, const Weigh& weigh) {
  struct Ranked {
    const Answered* answered;
    double odds, slope = 0;
  };
  std::vector<Ranked> own, others;
  for (const Answered& answered : batch) {
    if (answered.example.origin != Origin::labelled && answered.example.origin != Origin::rare) continue;
    (label_of(answered) == label ? own : others)
        .push_back({&answered, answered.outputs[label] - energy_of(answered.outputs, label)});
  }
  if (own.empty() || others.empty()) return;
  const auto count = static_cast<double>(others.size());
  // So that a class's constraints together weigh as much as the loss, however rare it is.
  const double gain = static_cast<double>(own.size() + others.size()) / static_cast<double>(own.size());
  for (Ranked& one : own) {
    double amount = 0;
    for (const Ranked& other : others) amount += std::max(margin + other.odds - one.odds, 0.0) / count;

    const double weight = weigh(one.answered->example, amount) * gain / count;
    for (Ranked& other : others) {
      if (margin + other.odds <= one.odds) continue;
      other.slope += weight;
      one.slope -= weight;
    }
  }
  std::ranges::copy(others, std::back_inserter(own));
  for (const Ranked& one : own) {
    one.answered->slopes[label] += static_cast<float>(one.slope);
    add_energy_slopes(*one.answered, -one.slope, label);
  }
}

}  // namespace

Gauge shortfall(const Graph& margin, float hopeless) {
  const Value slope =
      differentiate(margin.outputs, {ops::constant(Tensor::of<float>({1}))}, {margin.inputs[0]})[0];
  const auto plan = std::make_shared<Plan>(Graph{margin.inputs, {margin.outputs[0], slope}}, 1);
  const int context = margin.inputs.size() > 1 ? margin.inputs[1]->type.count() : 0;
  return [=](std::span<const Answered> batch, const Weigh& weigh) {
    for (const Answered& answered : batch) {
      if (!answered.example.is_natural()) continue;
      std::ranges::copy(answered.outputs, plan->input(0));
      if (context > 0) std::copy_n(answered.example.context, context, plan->input(1));
      plan->run(1);
      const float amount = std::max(-plan->output(0)[0], 0.0F);
      if (!(amount < hopeless)) continue;
      const float weight = weigh(answered.example, amount);
      for (size_t i = 0; amount > 0 && i < answered.slopes.size(); ++i)
        answered.slopes[i] -= weight * plan->output(1)[i];
    }
  };
}

Gauge misranking(std::vector<int> labels, double margin) {
  return [labels = std::move(labels), margin](std::span<const Answered> batch, const Weigh& weigh) {
    for (const int label : labels) rank_class(batch, label, margin, weigh);
  };
}

Gauge acceptance(Origin origin) {
  return [origin](std::span<const Answered> batch, const Weigh& weigh) {
    const double sign = origin == Origin::unlabelled ? 1 : -1;
    for (const Answered& answered : batch) {
      if (answered.example.origin != origin) continue;
      const double energy = energy_of(answered.outputs), amount = 1 / (1 + std::exp(-sign * energy));
      // An input that is far louder than the labelled ones has an energy at which the sigmoid is flat.
      const double slope =
          std::max(amount * (1 - amount), sign > 0 && energy > 0 ? kLeastAcceptanceSlope : 0);
      add_energy_slopes(answered, weigh(answered.example, amount) * sign * slope);
    }
  };
}

Gauge mistakes(Origin origin) {
  return [origin](std::span<const Answered> batch, const Weigh& weigh) {
    for (const Answered& answered : batch) {
      if (answered.example.origin != origin) continue;
      const std::span target(answered.example.target, answered.outputs.size());
      const double total = std::accumulate(target.begin(), target.end(), 0.0);
      const double loss = total * energy_of(answered.outputs) -
                          std::inner_product(target.begin(), target.end(), answered.outputs.begin(), 0.0);
      const float weight = weigh(answered.example, loss);
      add_energy_slopes(answered, weight * total);
      for (size_t i = 0; i < target.size(); ++i) answered.slopes[i] -= weight * target[i];
    }
  };
}

}  // namespace motesmith
