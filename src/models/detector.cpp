#include "models/detector.h"

#include <fmt/core.h>

#include <numeric>

#include "ops/rules/symbolic.h"

namespace motesmith {
namespace {

// A target is these maps, one after another. The weights include the division by the number of objects.
enum Map { centres, background, sizes, size_weights, offsets, offset_weights, kMaps };
constexpr std::array kMapChannels{1, 1, 2, 2, 4, 4};

// Sizes are several cells, so at full weight their error would swamp the other terms.
constexpr float kSizeWeight = 0.3F;
// These initial biases make training start with few peaks, and with boxes of some size.
constexpr float kFirstLogit = -2.2F, kFirstSize = 3;

int first_channel(int map) { return std::accumulate(kMapChannels.begin(), kMapChannels.begin() + map, 0); }

}  // namespace

std::vector<Setting> detector_settings() {
  return {counted("model.filters", {8, 16, 24, 32}, 16, 2, 256),
          counted("model.stacks", {1, 2, 3, 4, 5}, 3, 1, 16),
          counted("model.kernel", {3, 5}, 3, 1, 23),
          counted("model.head", {16, 32, 48}, 32, 2, 512),
          {{"model.activations", booleans()}, booleans(), true},
          counted("training.steps", {1500}, 1500, 1, 10'000'000),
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

// A peak may fall a cell from the centre, so its neighbours learn the box too.
void fill_detector_target(const Graph& network, const std::vector<DetectorTarget>& objects, float* target) {
  const int rows = network.outputs[0]->type.shape[0], columns = network.outputs[0]->type.shape[1];
  std::fill_n(target, detector_target_floats(network), 0.0F);
  const auto at = [&](Map map, int cell) {
    return target + rows * columns * first_channel(map) + cell * kMapChannels[map];
  };
  const float share = 1.0F / static_cast<float>(std::max<size_t>(objects.size(), 1));
  std::vector<float> heat(static_cast<size_t>(rows) * columns);
  for (const auto& [box, back] : objects) {
    const double width = box.width / kCellPixels, height = box.height / kCellPixels;
    const double x = box.left / kCellPixels + width / 2, y = box.top / kCellPixels + height / 2;
    const int column = static_cast<int>(std::clamp<double>(x, 0, columns - 1)),
              row = static_cast<int>(std::clamp<double>(y, 0, rows - 1));
    const double across = std::max(width / 6, 0.5), down = std::max(height / 8, 0.5);
    const int reach = static_cast<int>(std::min<double>(3 * std::max(across, down), rows + columns));
    for (int j = std::max(row - reach, 0); j <= std::min(row + reach, rows - 1); ++j) {
      for (int i = std::max(column - reach, 0); i <= std::min(column + reach, columns - 1); ++i) {
        const int cell = j * columns + i;
        const auto intensity = static_cast<float>(
            std::exp(-0.5 * (std::pow((i - column) / across, 2) + std::pow((j - row) / down, 2))));
        if (intensity <= heat[cell]) continue;
        heat[cell] = intensity;
        const float weight = std::abs(i - column) <= 1 && std::abs(j - row) <= 1 ? share * intensity / 2 : 0;
        const auto [back_x, back_y] = back.value_or(std::array{0.0, 0.0});
        std::ranges::copy(std::array{width, height}, at(sizes, cell));
        std::ranges::copy(std::array{x - i, y - j, back_x / kCellPixels, back_y / kCellPixels},
                          at(offsets, cell));
        std::fill_n(at(size_weights, cell), 2, kSizeWeight * weight);
        std::ranges::copy(std::array{weight, weight, back ? weight : 0, back ? weight : 0},
                          at(offset_weights, cell));
      }
    }
  }
  for (int cell = 0; cell < rows * columns; ++cell) {
    *at(centres, cell) = heat[cell] == 1 ? share : 0;
    *at(background, cell) = share * std::pow(1 - heat[cell], 4.0F);
  }
}

}  // namespace motesmith
