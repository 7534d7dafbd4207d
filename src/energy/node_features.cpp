#include "energy/node_features.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"

namespace motesmith {
namespace {

// Interprets any shape as an image's height, width and channels.
struct Extent {
  explicit Extent(const Shape& shape)
      : height(shape.size() > 1 ? shape[0] : 1),
        channels(shape.back()),
        values(std::reduce(shape.begin(), shape.end(), 1.0, [](double a, double b) { return a * b; })) {}

  double width() const { return pixels() / height; }
  double pixels() const { return values / channels; }

  double height, channels, values;
};

// Scales a size so that typical ones come out near 1.
double squeezed(double size) { return std::log1p(size) / 3; }
double truth(bool holds) { return holds ? 1 : 0; }
double taps_in(const ResourceNode& node) { return 1.0 * node.kernel[0] * node.kernel[1]; }
double channels_read(const ResourceNode& node) {
  const Extent in(node.input);
  return node.is(ops::kDense) ? in.values / Extent(node.output).pixels() : in.channels;
}

std::array<double, kPosterFeatures> poster_features(const ResourceNode& node) {
  const Extent out(node.output);
  const double conv = truth(node.is(ops::kConv)), depthwise = truth(node.is(ops::kDepthwise)),
               dense = truth(node.is(ops::kDense)), pool = truth(node.op.ends_with("_pool")),
               add = truth(node.is(ops::kAdd)), filters = conv + depthwise, taps = std::sqrt(taps_in(node));
  return {conv,
          depthwise,
          dense,
          pool,
          add,
          truth(node.is(ops::kInput)),
          squeezed(out.height),
          squeezed(out.width()),
          squeezed(out.channels),
          filters * squeezed(out.channels),
          filters * taps / 4,
          filters * node.stride[0] / 2,
          filters * truth(node.padded),
          truth(node.batch_norm),
          truth(node.activation),
          truth(node.bias),
          dense * squeezed(out.channels),
          dense * truth(node.input.size() > node.output.size()),
          pool * taps / 4,
          truth(node.is(ops::kMaxPool)),
          add * truth(node.from.size() > 1 && node.input == node.output)};
}

}  // namespace

Counts counts_of(const ResourceNode& node) {
  if (node.is(ops::kInput)) return {};
  const Extent in(node.input), out(node.output);
  // For each output pixel, a kernel gathers the patch and visits the taps.
  Counts counts{static_cast<double>(node.work),
                out.values,
                in.values,
                out.pixels() * taps_in(node) * channels_read(node),
                out.pixels() * taps_in(node),
                static_cast<double>(node.constant_bytes),
                1};
  for (double& count : counts) count *= node.repeats;
  return counts;
}

std::string kind_of(const ResourceNode& node) { return node.op + (node.in_floats ? " in floats" : ""); }

std::vector<float> features_of(const ResourceNode& node, const std::vector<std::string>& kinds) {
  const Extent in(node.input), out(node.output);
  const double reads = channels_read(node);
  std::vector<float> features;
  features.reserve(kFixedFeatures + kinds.size());
  const auto add = [&](std::initializer_list<double> values) {
    for (const double value : values) features.push_back(static_cast<float>(value));
  };
  for (const double value : poster_features(node)) add({value});
  add({squeezed(in.height), squeezed(in.width()), squeezed(reads),
       squeezed(static_cast<double>(node.work) / out.values), squeezed(node.kernel[0]),
       squeezed(node.kernel[1]), squeezed(node.stride[1]),
       squeezed(1.0 * node.dilation[0] * node.dilation[1]), squeezed(node.strip), squeezed(node.repeats),
       truth(node.in_floats), truth(node.from.size() > 1)});
  // Runtimes have specialised kernels for these cases.
  add({truth(taps_in(node) == 1), truth(node.kernel == std::array{3, 3}),
       truth(node.stride == std::array{1, 1}), truth(node.strip == 0), truth(out.pixels() == 1),
       truth(reads == 1), truth(out.channels == 1)});
  // Kernels work in twos and fours, so a remainder costs extra, especially for a small count.
  for (const double count : {reads, out.channels, reads * node.kernel[1], reads * taps_in(node)}) {
    const double left = std::fmod(count, 4), filled = count + std::fmod(4 - left, 4);
    add({truth(left == 0), std::fmod(count, 2), left / count, std::log(filled / count)});
  }
  ensure(features.size() == kFixedFeatures, "the fixed features are as many as stated");
  const std::string own = kind_of(node);
  for (const std::string& kind : kinds) add({truth(kind == own)});
  return features;
}

NodeSizes sizes_of(const ResourceNode& node) {
  const Extent in(node.input), out(node.output);
  return {static_cast<double>(node.work),
          in.values,
          out.values,
          channels_read(node),
          out.channels,
          taps_in(node)};
}

}  // namespace motesmith
