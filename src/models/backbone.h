#pragma once

#include "data/dataset.h"
#include "data/options.h"
#include "models/layers.h"
#include "models/settings.h"

namespace motesmith {

// A family of models: from parameters to the outputs that Layers::outputs asks for.
struct Backbone {
  const char* name;
  std::vector<Setting> (*settings)(Medium medium);  // backbones that list the same name share that setting
  Value (*build)(const Value& x, const Point& point, Layers& layers);
  std::vector<Medium> media;  // where it is searched unless the task says otherwise
  bool detects_anomalies = false;
  bool is_solved = false;  // and so has no training settings
};

inline const std::vector<Medium> kAllMedia{Medium::signal, Medium::audio, Medium::image, Medium::table};

Setting dropout_setting();
Setting sparsity_setting();
// Those two, and the filters, the kernel and the normalisation.
std::vector<Setting> convolution_settings(Medium medium, const std::vector<Setting>& more);
Setting stride_setting();
Setting projection_setting();
std::vector<Setting> hidden_layer_settings();

// "model.backbone", then each backbone's settings, active only with it.
std::vector<Setting> backbone_settings(Medium medium, Kind kind);
// The backbones that gradient descent trains.
Choices descending_backbones();

// Those that end in Layers::outputs, and so take a layer of the user's.
Choices layered_backbones();

// For one input of `type`. An anomaly detector has one output, and `outputs` is then ignored.
Model build_model(const Point& point, const TensorType& type, Kind kind, int outputs, uint64_t seed,
                  rules::Translation* rules = nullptr);

}  // namespace motesmith
