#pragma once

#include "data/dataset.h"
#include "data/options.h"
#include "models/layers.h"
#include "models/settings.h"

namespace motesmith {

// A backbone is a family of models. It builds a network from a search point, and ends in the outputs that
// Layers asks for.
struct Backbone {
  const char* name;
  std::vector<Setting> (*settings)(Medium medium);  // Backbones that list the same name share that setting.
  Value (*build)(const Value& x, const Point& point, Layers& layers);
  std::vector<Medium> media;  // It is searched for these media, unless the task says otherwise.
  bool detects_anomalies = false;
  bool is_solved = false;  // A solved backbone uses no gradient descent, so it has no training settings.
};

inline const std::vector<Medium> kAllMedia{Medium::signal, Medium::audio, Medium::image, Medium::table};

Setting dropout_setting();
Setting sparsity_setting();
// Returns the settings for dropout, sparsity, filters, kernel size and normalisation, and then `more`.
std::vector<Setting> convolution_settings(Medium medium, const std::vector<Setting>& more);
Setting stride_setting();
Setting projection_setting();
std::vector<Setting> hidden_layer_settings();

// Returns "model.backbone", and then each backbone's settings, which are active only with that backbone.
std::vector<Setting> backbone_settings(Medium medium, TargetType target_type);
// Lists the backbones that gradient descent trains.
Choices gradient_trained_backbones();

// Lists the backbones that end in Layers::outputs, and so can take a user's layer.
Choices layered_backbones();

// Builds an untrained model with one input of `type`. An anomaly detector has one output, and `outputs` is
// then ignored.
Model build_model(const Point& point, const TensorType& type, TargetType target_type, int outputs,
                  uint64_t seed, rules::Translation* rules = nullptr);

}  // namespace motesmith
