#include "windowed/differentiable.h"
#include "models/backbone.h"
#include "windowed/front_ends/feature_library.h"

namespace motesmith {

void keep_differentiable(std::vector<Setting>& settings, const std::map<std::string, Override>& overrides,
                         const std::string& cause, const std::string& remedy) {
  for (Setting& setting : settings) {
    const std::string& name = setting.parameter.name;
    const auto keep = [&](const Choices& kept) { keep_only(setting, kept, overrides, cause, remedy); };
    if (name == "model.backbone") keep(gradient_trained_backbones());
    if (name == "model.input") keep(words({"features", "raw"}));
    if (name == "features.filter" || name == "features.speed_channel") keep(words({"none"}));
    if (is_feature_without_gradient(name)) keep({{false}});
  }
}

}  // namespace motesmith
