#include "train/weight_store.h"

#include <algorithm>
#include <cmath>

#include "simd/layout.h"
#include "simd/vectors.h"
#include "train/labelled_rows.h"

namespace motesmith {
namespace {

constexpr float kFirstDecay = 0.9F, kSecondDecay = 0.999F, kEpsilon = 1e-8F;

int whole_vectors(int count) { return (count + kVectorSlack - 1) / kVectorSlack * kVectorSlack; }

}  // namespace

WeightStore::WeightStore(const std::vector<Value>& parameters, Projection projection)
    : projection_(std::move(projection)) {
  for (const Value& parameter : parameters) count_ += whole_vectors(parameter->type.count());
  memory_.resize(kArrays * static_cast<size_t>(count_) + 2 * kVectorSlack);
  void* start = memory_.data();
  size_t bytes = memory_.size() * sizeof(float);
  start_ = static_cast<float*>(std::align(kVectorSlack * sizeof(float), sizeof(float), start, bytes));

  int at = 0;
  for (const Value& parameter : parameters) {
    std::ranges::copy(parameter->data->values<float>(), array(kWeights) + at);
    shown_[parameter] = std::span(array(projection_ ? kProjected : kWeights) + at, parameter->type.count());
    at += whole_vectors(parameter->type.count());
  }
}

Plan::Bindings WeightStore::bindings() const {
  Plan::Bindings made;
  for (const auto& [parameter, floats] : shown_) made.parameters[parameter] = floats.data();
  return made;
}

float* WeightStore::gradient(const Value& parameter) const {
  return array(kGradients) + (shown_.at(parameter).data() - start_) % count_;
}

bool WeightStore::is_finite() const {
  return std::all_of(array(kWeights), array(kWeights) + count_,
                     [](float weight) { return std::isfinite(weight); });
}

void WeightStore::update(Optimiser optimiser, float learning_rate, float weight_decay, size_t examples) {
  simd::Update step{.rate = learning_rate,
                    .keep = 1 - learning_rate * weight_decay,
                    .first_decay = kFirstDecay,
                    .second_decay = kSecondDecay,
                    .epsilon = kEpsilon,
                    .gradient_scale = 1.0F / static_cast<float>(examples)};
  if (optimiser == Optimiser::sgd)
    return simd::sgd(step, count_, array(kWeights), array(kGradients), array(kFirstMoments));
  first_decayed_ *= kFirstDecay;
  second_decayed_ *= kSecondDecay;
  const double correction = std::sqrt(1 - second_decayed_);
  step.rate = static_cast<float>(learning_rate * correction / (1 - first_decayed_));
  step.epsilon = static_cast<float>(kEpsilon * correction);
  simd::adam(step, count_, array(kWeights), array(kGradients), array(kFirstMoments), array(kSecondMoments),
             optimiser == Optimiser::amsgrad ? array(kPeaks) : nullptr);
}

void WeightStore::project(double progress) {
  if (!projection_) return;
  // Projections sort the weights, which a NaN would derail.
  if (!is_finite()) throw Diverged();
  std::copy_n(array(kWeights), count_, array(kProjected));
  projection_(shown_, progress);
}

}  // namespace motesmith
