#include <fmt/core.h>

#include "models/backbone.h"

namespace motesmith {
namespace {

std::vector<Setting> resnet_settings(Medium medium) {
  return convolution_settings(medium, {stride_setting(),
                                       {{"model.stages", IntegerRange{2, 4}}, IntegerRange{1, 6}, int64_t{3}},
                                       counted("model.stage_blocks", {1, 2}, 1, 1, 8)});
}

// The network is a stem, then stages of residual blocks. Each stage after the first halves every axis, and
// has twice the filters on an image, or on a signal adds half as many as the stem has.
Value build_resnet(const Value& x, const Point& point, Layers& layers) {
  const int least = integer_at(point, "model.filters"), taps = integer_at(point, "model.kernel");
  const int stem_stride = integer_at(point, "model.stride");
  Value hidden =
      layers.conv("stem", x, least, std::max(3, stem_stride + 1), {.stride = stem_stride, .relu = true});
  for (int stage = 0; stage < integer_at(point, "model.stages"); ++stage) {
    const int filters = x->type.shape.size() == 3 ? least << stage : least + stage * least / 2;
    for (int block = 0; block < integer_at(point, "model.stage_blocks"); ++block) {
      const std::string name = fmt::format("stage{}_block{}", stage + 1, block + 1);
      const int stride = stage > 0 && block == 0 ? 2 : 1;
      Value branch = layers.conv(name + "_conv1", hidden, filters, taps,
                                 {.stride = stride, .relu = true, .prunable = true});
      branch = layers.conv(name + "_conv2", branch, filters, taps, {});
      if (hidden->type != branch->type)
        hidden = layers.conv(name + "_skip", hidden, filters, 1, {.stride = stride});
      hidden = named(ops::add(branch, hidden, true), name + "_add");
    }
  }
  return layers.outputs(average(hidden));
}

}  // namespace

extern const Backbone kResNet{
    "resnet", resnet_settings, build_resnet, {Medium::signal, Medium::audio, Medium::image}};

}  // namespace motesmith
