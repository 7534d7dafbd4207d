#include "models/backbone.h"

#include <array>

#include "base/error.h"

namespace motesmith {

extern const Backbone kMlp, kCnn, kTcn, kResNet, kDsCnn, kFreeform, kFastGrnn, kFastRnn, kBonsai, kProtoNn,
    kForest, kBoosted, kAutoencoder, kConvAutoencoder, kGaussian, kFuzzy, kRidge, kDiscriminant;

namespace {

constexpr std::array kBackbones{&kMlp,      &kCnn,      &kTcn,          &kResNet,      &kDsCnn,
                                &kFastGrnn, &kFastRnn,  &kBonsai,       &kProtoNn,     &kForest,
                                &kBoosted,  &kRidge,    &kDiscriminant, &kAutoencoder, &kConvAutoencoder,
                                &kGaussian, &kFreeform, &kFuzzy};

}  // namespace

Setting dropout_setting() {
  return {{"model.dropout", reals({0, 0.1, 0.2, 0.35, 0.5})}, RealRange{0, 0.9}, 0.1};
}

Setting sparsity_setting() { return {{"model.sparsity", reals({0, 0.25, 0.5})}, RealRange{0, 0.9}}; }

Setting projection_setting() {
  return counted("model.projection", {4, 8, 12, 16, 24, 32, 48, 64}, 32, 1, 256);
}

Setting stride_setting() { return counted("model.stride", {1, 2, 4}, 2, 1, 16); }

std::vector<Setting> convolution_settings(Medium medium, const std::vector<Setting>& more) {
  const bool is_large = is_sound_or_image(medium);
  std::vector<Setting> settings{
      dropout_setting(),
      sparsity_setting(),
      is_large ? counted("model.filters", {8, 12, 16, 24, 32, 48, 64, 96, 128}, 32, 1, 256)
               : counted("model.filters", {4, 8, 12, 16, 24, 32, 48}, 16, 1, 256),
      medium == Medium::image ? counted("model.kernel", {3}, 3, 1, 33)
                              : counted("model.kernel", {3, 5, 7, 9}, 5, 1, 33),
      {{"model.normalization", is_large ? words({"batch"}) : normalization_names()}, normalization_names()}};
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

std::vector<Setting> hidden_layer_settings() {
  return {{{"model.hidden_layers", IntegerRange{0, 3}}, IntegerRange{0, 8}, int64_t{1}},
          only_with(counted("model.units", {8, 12, 16, 24, 32, 48, 64, 96, 128}, 64, 1, 1024),
                    "model.hidden_layers", integers({1, 2, 3, 4, 5, 6, 7, 8}))};
}

std::vector<Setting> backbone_settings(Medium medium, TargetType target_type) {
  Choices usual, allowed;
  std::vector<Setting> settings(1);
  for (const Backbone* backbone : kBackbones) {
    if (backbone->detects_anomalies != (target_type == TargetType::anomalies) ||
        ((backbone == &kFuzzy || backbone == &kDiscriminant) && target_type != TargetType::classes) ||
        (backbone->is_solved && backbone != &kRidge && target_type == TargetType::flags))
      continue;
    const std::string name = backbone->name;
    allowed.values.emplace_back(name);
    if (std::ranges::count(backbone->media, medium) > 0) usual.values.emplace_back(name);
    for (const Setting& setting : backbone->settings(medium)) {
      auto known = std::ranges::find_if(
          settings, [&](const Setting& s) { return s.parameter.name == setting.parameter.name; });
      if (known == settings.end()) known = settings.insert(known, setting);
      known->parameter.when["model.backbone"].emplace_back(name);
    }
  }
  settings[0] = {{"model.backbone", usual}, allowed};
  return settings;
}

Choices gradient_trained_backbones() {
  Choices names;
  for (const Backbone* backbone : kBackbones) {
    if (!backbone->is_solved) names.values.emplace_back(std::string(backbone->name));
  }
  return names;
}

Choices layered_backbones() {
  return words({"mlp", "cnn", "tcn", "resnet", "dscnn", "freeform", "fastgrnn", "fastrnn"});
}

Model build_model(const Point& point, const TensorType& type, TargetType target_type, int outputs,
                  uint64_t seed, rules::Translation* rules) {
  const auto* backbone = std::ranges::find(kBackbones, word_at(point, "model.backbone"), &Backbone::name);
  ensure(backbone != kBackbones.end(), "the backbone is a registered one");
  Layers layers(point, target_type, outputs, seed, rules);
  const Value x = ops::input("features", type);
  const bool as_image = point.contains("model.layout") && word_at(point, "model.layout") == "image";
  const Value output =
      (*backbone)->build(as_image ? ops::reshape(x, {type.rows(), type.channels(), 1}) : x, point, layers);
  Model model = std::move(layers.model());
  model.network = {{x}, {output}};
  return model;
}

}  // namespace motesmith
