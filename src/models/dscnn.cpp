#include <fmt/core.h>

#include "models/backbone.h"

namespace motesmith {
namespace {

constexpr int kMostStemColumns = 4;

std::vector<Setting> dscnn_settings(Medium medium) {
  return convolution_settings(
      medium, {stride_setting(),
               counted("model.stem_kernel", {3, 5, 10}, 5, 1, 33),
               {{"model.separable_blocks", IntegerRange{2, 6}}, IntegerRange{1, 16}, int64_t{4}},
               counted("model.halvings", {0, 1, 2}, 1, 0, 8)});
}

// The network is a stem, and then blocks of a depthwise and a pointwise convolution. Every second block
// halves each axis, and on an image doubles the filters, until that has happened `halvings` times.
Value build_dscnn(const Value& x, const Point& point, Layers& layers) {
  const int stem_taps = integer_at(point, "model.stem_kernel");
  int filters = integer_at(point, "model.filters");
  Value hidden = layers.conv("stem", x, filters, stem_taps,
                             {.stride = integer_at(point, "model.stride"),
                              .relu = true,
                              .prunable = true,
                              .column_taps = std::min(stem_taps, kMostStemColumns)});
  for (int block = 1; block <= integer_at(point, "model.separable_blocks"); ++block) {
    const bool halves = block % 2 == 0 && block / 2 <= integer_at(point, "model.halvings");
    hidden =
        layers.conv(fmt::format("depthwise{}", block), hidden, filters, integer_at(point, "model.kernel"),
                    {.stride = halves ? 2 : 1, .relu = true, .by_channel = true});
    if (halves && x->type.shape.size() == 3) filters *= 2;
    hidden =
        layers.conv(fmt::format("pointwise{}", block), hidden, filters, 1, {.relu = true, .prunable = true});
  }
  return layers.outputs(average(hidden));
}

}  // namespace

extern const Backbone kDsCnn{
    "dscnn", dscnn_settings, build_dscnn, {Medium::signal, Medium::audio, Medium::image}};

}  // namespace motesmith
