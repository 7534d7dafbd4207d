#include <fmt/core.h>

#include "models/backbone.h"

namespace motesmith {
namespace {

std::vector<Setting> cnn_settings(Medium medium) {
  return convolution_settings(medium,
                              {{{"model.conv_layers", IntegerRange{1, 5}}, IntegerRange{1, 12}, int64_t{4}},
                               one_of("model.downsample", words({"pool", "stride"})),
                               one_of("model.summary", words({"mean", "flatten"}))});
}

// Each layer halves every axis while all have four cells or more. The filters double once on a signal, and up
// to three times on an image.
Value build_cnn(const Value& x, const Point& point, Layers& layers) {
  const bool pools = word_at(point, "model.downsample") == "pool",
             averages = word_at(point, "model.summary") == "mean";
  const int count = integer_at(point, "model.conv_layers"), axes = x->type.shape.size() == 3 ? 2 : 1;
  Value hidden = axes == 2 ? x : as_signal(x);
  for (int layer = 1; layer <= count; ++layer) {
    const bool halves = std::min(hidden->type.shape[0], hidden->type.shape[axes - 1]) >= 4;
    const int filters = integer_at(point, "model.filters") << std::min(layer - 1, 2 * axes - 1);
    hidden = layers.conv(
        fmt::format("conv{}", layer), hidden, filters, integer_at(point, "model.kernel"),
        {.stride = halves && !pools ? 2 : 1, .relu = true, .prunable = layer < count || averages});
    if (halves && pools)
      hidden = named(ops::max_pool(hidden, std::vector(axes, 2), ops::WindowAxes(axes, {.stride = 2})),
                     fmt::format("pool{}", layer));
  }
  return layers.outputs(averages ? average(hidden) : hidden);
}

}  // namespace

extern const Backbone kCnn{"cnn", cnn_settings, build_cnn, {Medium::signal, Medium::audio, Medium::image}};

}  // namespace motesmith
