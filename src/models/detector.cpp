#include "models/detector.h"

#include <fmt/core.h>

#include <numeric>

#include "ops/rules/symbolic.h"

namespace motesmith {
namespace {

// A target is these maps, one after another.
enum Map { centres, background, sizes, size_weights, offsets, offset_weights, kMaps };
constexpr std::array kMapChannels{1, 1, 2, 2, 4, 4};

// Errors are weighed as shares of the box's size, since that is how they lower its overlap with the truth.
constexpr double kSizeWeight = 2, kOffsetWeight = 4, kMotionWeight = 2;
// The centre of an object that is more cells across than this is hard to place, which would lower its score.
// So it weighs more in the loss.
constexpr double kPlainCells = 2;
// A cell with less heat than this does not learn its object's box.
constexpr float kLeastBoxHeat = 0.1F;
// These initial biases make training start with few peaks, and with boxes of some size.
constexpr float kFirstLogit = -2.2F, kFirstSize = 3;

int first_channel(int map) { return std::accumulate(kMapChannels.begin(), kMapChannels.begin() + map, 0); }

}  // namespace

std::vector<Setting> detector_settings() {
  return {counted("model.filters", {8, 12, 16, 24, 32}, 16, 2, 256),
          counted("model.stacks", {1, 2, 3, 4, 5}, 3, 1, 16),
          counted("model.kernel", {3, 5}, 3, 1, 23),
          counted("model.head", {16, 32, 48}, 32, 2, 512),
          {{"model.activations", booleans()}, booleans(), true},
          counted("training.steps", {8000}, 8000, 1, 10'000'000),
          {{"training.learning_rate", RealRange{4e-3, 2e-2, true}}, RealRange{1e-6, 1}, 1e-2}};
}

Graph detector_network(const Point& point, const Shape& image, uint64_t seed) {
  Layers layers({{"model.normalization", "batch"}}, TargetType::boxes, 0, seed);
  const int filters = integer_at(point, "model.filters"), taps = integer_at(point, "model.kernel");
  const Value x = ops::input("features", floats(image));
  Value hidden = layers.conv("stem1", x, (filters + 1) / 2, 3, {.stride = 2, .relu = true});
  hidden = layers.conv("stem2", hidden, filters, 3, {.stride = 2, .relu = true});
  for (int stack = 0; stack < integer_at(point, "model.stacks"); ++stack) {
    // Dilation lets a cell see the whole of a large object.
    const Value more = layers.conv(fmt::format("stack{}", stack + 1), hidden, filters, taps,
                                   {.dilation = 1 << (stack % 3), .relu = is_on(point, "model.activations")});
    hidden = named(ops::add(hidden, more), fmt::format("sum{}", stack + 1));
  }
  hidden = layers.conv("head", hidden, integer_at(point, "model.head"), 1, {.relu = true});
  // Each head is a separate layer, so that it gets its own quantisation parameters.
  const auto head = [&](const std::string& name, int channels, float first) {
    const Value weights = layers.draw(name + "_weights", {1, 1, hidden->type.channels(), channels}, 0.05);
    return named(ops::conv(hidden, weights, Layers::filled(name + "_bias", channels, first), {{}, {}}), name);
  };
  const Value heat = head("heatmap", 1, kFirstLogit), extent = head("sizes", 2, kFirstSize);
  return {{x}, {heat, extent, head("offsets", 4, 0)}};
}

int detector_target_floats(const Graph& network) {
  return network.outputs[0]->type.count() * first_channel(kMaps);
}

Graph detector_loss(const Graph& network) {
  const int cells = network.outputs[0]->type.count();
  const Value target = ops::input("target", floats({detector_target_floats(network)}));
  const auto map = [&](Map which) {
    return ops::slice_rows(target, cells * first_channel(which), cells * kMapChannels[which]);
  };
  const auto focal = [&](const Value& wrongness, Map weights) {
    const Value chance = ops::logistic(wrongness);
    return ops::multiply(ops::multiply(ops::multiply(chance, chance), ops::softplus(wrongness)),
                         map(weights));
  };
  const auto error = [&](const Value& found, Map wanted, Map weights) {
    return total_of(
        ops::multiply(ops::absolute(ops::subtract(ops::flatten(found), map(wanted))), map(weights)));
  };
  const Value logits = ops::flatten(network.outputs[0]);
  const Value heat = total_of(ops::add(focal(ops::scaled(logits, -1), centres), focal(logits, background)));
  return {{network.inputs[0], target},
          {ops::add(heat, ops::add(error(network.outputs[1], sizes, size_weights),
                                   error(network.outputs[2], offsets, offset_weights)))}};
}

// A peak may fall some way from the centre, so the cells around it learn the box too.
void fill_detector_target(const Graph& network, const std::vector<DetectorTarget>& objects, float* target) {
  const int rows = network.outputs[0]->type.shape[0], columns = network.outputs[0]->type.shape[1];
  std::fill_n(target, detector_target_floats(network), 0.0F);
  const auto at = [&](Map map, int cell) {
    return target + rows * columns * first_channel(map) + cell * kMapChannels[map];
  };
  const auto cell_at = [](double place, int count) {
    return static_cast<int>(std::clamp<double>(place, 0, count - 1));
  };
  std::vector<float> heat(static_cast<size_t>(rows) * columns), excused(heat.size());
  for (const auto& [box, back, is_optional] : objects) {
    const double width = std::max(box.width / kCellPixels, 1e-3),
                 height = std::max(box.height / kCellPixels, 1e-3);
    const double x = box.left / kCellPixels + width / 2, y = box.top / kCellPixels + height / 2;
    const double across = std::max(width / 6, 0.5), down = std::max(height / 7, 0.5);
    for (int j = cell_at(y - 3 * down, rows); j <= cell_at(y + 3 * down, rows); ++j) {
      for (int i = cell_at(x - 3 * across, columns); i <= cell_at(x + 3 * across, columns); ++i) {
        const int cell = j * columns + i;
        const double right = (i + 0.5 - x) / across, below = (j + 0.5 - y) / down;
        const bool is_centre = i == std::floor(x) && j == std::floor(y);
        const float intensity =
            is_centre ? 1 : std::exp(static_cast<float>(-0.5 * (right * right + below * below)));
        if (is_optional) excused[cell] = std::max(excused[cell], std::min(2 * intensity, 1.0F));
        if (is_optional || intensity <= heat[cell]) continue;
        heat[cell] = intensity;
        if (is_centre)
          *at(centres, cell) = static_cast<float>(std::max(std::sqrt(width * height) / kPlainCells, 1.0));
        // An object's weights add up to about 1, whatever its size.
        const double weight =
            intensity < kLeastBoxHeat ? 0 : intensity / (2 * std::numbers::pi * across * down);
        const double wide = weight / std::max(width, 1.0), high = weight / std::max(height, 1.0),
                     motion = back ? kMotionWeight : 0;
        const auto [back_x, back_y] = back.value_or(std::array{0.0, 0.0});
        std::ranges::copy(std::array{width, height}, at(sizes, cell));
        std::ranges::copy(std::array{x - i, y - j, back_x / kCellPixels, back_y / kCellPixels},
                          at(offsets, cell));
        std::ranges::copy(std::array{kSizeWeight * wide, kSizeWeight * high}, at(size_weights, cell));
        std::ranges::copy(
            std::array{kOffsetWeight * wide, kOffsetWeight * high, motion * wide, motion * high},
            at(offset_weights, cell));
      }
    }
  }
  for (int cell = 0; cell < rows * columns; ++cell) {
    const float cold = 1 - std::max(heat[cell], excused[cell]);
    *at(background, cell) = cold * cold * cold * cold;
  }
}

}  // namespace motesmith
