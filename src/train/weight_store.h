#pragma once

#include <span>

#include "train/training_plan.h"

namespace motesmith {

enum class Optimiser { adam, amsgrad, sgd };

// A projection changes the parameters that the network sees, by pruning or rounding them. Their gradients
// then update the unprojected ones. `progress` goes from 0 to 1 over the training.
using ParameterValues = std::map<Value, std::span<float>>;
using Projection = std::function<void(const ParameterValues& parameters, double progress)>;

// This holds parameters, their gradients and an optimiser's moments, each as one contiguous array.
class WeightStore {
 public:
  explicit WeightStore(const std::vector<Value>& parameters, Projection projection = {});
  WeightStore(const WeightStore&) = delete;
  WeightStore& operator=(const WeightStore&) = delete;

  // Returns the parameters as the network sees them, after any projection.
  const ParameterValues& values() const { return shown_; }
  // Returns bindings that make a plan read those values.
  Plan::Bindings bindings() const;
  // Returns the address at which a plan accumulates the parameter's gradient.
  float* gradient(const Value& parameter) const;
  bool is_finite() const;

  // Takes a step against the mean gradient of this many examples, and clears the gradient. The decay is
  // decoupled, as in AdamW.
  void update(Optimiser optimiser, float learning_rate, float weight_decay, size_t examples);
  void project(double progress);

 private:
  // Each array has count_ floats, with every parameter padded to whole vectors.
  enum Array { kWeights, kGradients, kFirstMoments, kSecondMoments, kPeaks, kProjected, kArrays };
  float* array(Array which) const { return start_ + static_cast<size_t>(which) * count_; }

  Projection projection_;
  int count_ = 0;
  std::vector<float> memory_;
  float* start_ = nullptr;
  ParameterValues shown_;
  double first_decayed_ = 1, second_decayed_ = 1;
};

}  // namespace motesmith
