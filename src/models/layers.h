#pragma once

#include "base/random.h"
#include "data/options.h"
#include "models/model.h"
#include "models/settings.h"
#include "ops/ops.h"
#include "rules/translation.h"

namespace motesmith {

inline constexpr const char* kNoLayer = "none";

enum class Normalization { none, batch, layer, weight };
inline Choices normalization_names() { return words({"none", "batch", "layer", "weight"}); }

struct Conv {
  int stride = 1, dilation = 1;
  ops::Padding padding = ops::Padding::same;
  bool relu = false;
  // Channels can be pruned only if they are tied to no other layer's.
  bool prunable = false;
  bool by_channel = false;                     // If set, the convolution is depthwise.
  int column_taps = 0;                         // If not 0, an image's kernel has this many columns.
  std::optional<Normalization> normalization;  // This overrides the point's normalisation.
};

// Reshapes x to [time, channels]. An image's rows become time steps, and a vector becomes one step.
Value as_signal(const Value& x);
// Averages over time, or over an image.
Value average(const Value& x);

// Makes a point's named layers with freshly drawn weights, and gathers what training must know of them.
class Layers {
 public:
  // `rules` has the layer that "model.layer" names, if the point has one.
  Layers(const Point& point, TargetType target_type, int outputs, uint64_t seed,
         rules::Translation* rules = nullptr);

  Value dense(const std::string& name, const Value& x, int units, bool relu, bool prunable = false);
  // Convolves a signal or an image, and applies the point's normalisation.
  Value conv(const std::string& name, const Value& x, int filters, int taps, const Conv& conv);
  Value dropout(const Value& x, float rate) { return ops::dropout(x, rate, dropouts_++); }
  // Adds a layer that is written in the rule language.
  Value symbolic(rules::Translation& rules, const std::string& name, const Value& x,
                 const std::vector<int>& sizes = {});
  // Adds the output layer, after the point's own layer and its dropout.
  Value outputs(const Value& summary);

  // Makes a parameter that is uniform within +-bound.
  Value draw(const std::string& name, const Shape& shape, double bound);
  // Makes weights whose sums have about the variance of their inputs.
  Value draw_weights(const std::string& name, const Shape& shape);
  static Value filled(const std::string& name, int count, float value);

  int output_count() const { return outputs_; }
  TargetType target_type() const { return target_type_; }
  uint64_t seed() { return random_.next(); }
  Model& model() { return model_; }

 private:
  void allow_pruning(bool allowed, std::vector<Value> parameters);

  Random random_;
  TargetType target_type_;
  int outputs_, dropouts_ = 0;
  float dropout_rate_;
  Normalization normalization_ = Normalization::none;
  Model model_;
  rules::Translation* rules_;
  std::string own_layer_;
};

}  // namespace motesmith
