#include <fmt/core.h>

#include <numeric>

#include "models/freeform.h"

namespace motesmith {
namespace {

constexpr std::string_view kPrefix = "model.freeform.";
constexpr int kMostBlocks = 10, kMostLayers = 3, kMostDense = 3;
constexpr double kMorphShare = 0.8, kSparsityStep = 0.05;

std::string block_name(size_t block) { return fmt::format("{}block{}.", kPrefix, block + 1); }
std::string layer_name(size_t block, size_t layer) {
  return fmt::format("{}layer{}.", block_name(block), layer + 1);
}
std::string dense_name(size_t layer) { return fmt::format("{}dense{}.", kPrefix, layer + 1); }
std::string top_name(const char* word) { return std::string(kPrefix) + word; }

Setting ranged(const char* name, IntegerRange range, int64_t usual) { return {{name, range}, range, usual}; }

Setting switched(const char* name, double chance, bool usual) {
  return {{name, booleans(), {}, chance}, booleans(), usual};
}

std::vector<Setting> layer_settings() {
  const Choices spatial = words({"full", "depthwise"});
  return {one_of("type", words({"full", "pointwise", "depthwise"})),
          only_with(counted("kernel", {3, 5, 7}, 3, 1, 33), "type", spatial),
          only_with(ranged("filters", {1, 128, true}, 16), "type", words({"full", "pointwise"})),
          only_with(switched("stride", 0.5, true), "type", spatial),
          switched("pool", 0.25, false),
          switched("batch_norm", 0.5, true),
          switched("relu", 0.9, true)};
}

std::vector<Setting> pooling_settings() {
  return {one_of("type", words({"average", "max", "none"})),
          only_with(counted("size", {2, 4, 6}, 4, 2, 32), "type", words({"average", "max"}))};
}

std::vector<Setting> dense_settings() { return {ranged("units", {10, 256, true}, 24)}; }

Space space_of(const std::vector<Setting>& settings) {
  Space space;
  for (const Setting& setting : settings) space.parameters.push_back(setting.parameter);
  return space;
}

Point part_of(const Point& point, const std::string& prefix) {
  Point part;
  for (auto entry = point.lower_bound(prefix); entry != point.end() && entry->first.starts_with(prefix);
       ++entry)
    part[entry->first.substr(prefix.size())] = entry->second;
  return part;
}

// This lists every legal morphism of a network, each as a change to it.
class Morphisms {
 public:
  Morphisms(Freeform& network, Random& random) : random_(random) {
    offer_resizing(network.blocks, kMostBlocks, [this] {
      return Freeform::Block{random_.uniform() < 0.5, {kLayer.sample(random_)}};
    });
    for (Freeform::Block& block : network.blocks) {
      if (&block != network.blocks.data()) all_.emplace_back([&block] { block.branches = !block.branches; });
      offer_resizing(block.layers, kMostLayers, [this] { return kLayer.sample(random_); });
      for (Point& layer : block.layers) offer_changes(layer, kLayer);
    }
    offer_changes(network.pooling, kPooling);
    offer_resizing(network.dense_layers, kMostDense, [this] { return kDense.sample(random_); });
    for (Point& layer : network.dense_layers) offer_changes(layer, kDense);
  }

  void apply_one() { all_[random_.below(all_.size())](); }

 private:
  static inline const Space kLayer = space_of(layer_settings()), kPooling = space_of(pooling_settings()),
                            kDense = space_of(dense_settings());

  template <class Item, class Make>
  void offer_resizing(std::vector<Item>& items, int most, const Make& make) {
    for (int at = 0; at <= std::ssize(items) && std::ssize(items) < most; ++at)
      all_.emplace_back([&items, at, make] { items.insert(items.begin() + at, make()); });
    for (int at = 0; at < std::ssize(items) && items.size() > 1; ++at)
      all_.emplace_back([&items, at] { items.erase(items.begin() + at); });
  }

  // Widths move by 1, 3 or 5, and sizes move to the next choice. A switch or a type takes any other value.
  void offer_changes(Point& part, const Space& space) {
    for (const Parameter& parameter : space.parameters) {
      if (!part.contains(parameter.name)) continue;
      ParamValue& value = part.at(parameter.name);
      const auto* number = std::get_if<int64_t>(&value);
      std::vector<ParamValue> others;
      if (const auto* range = std::get_if<IntegerRange>(&parameter.domain)) {
        for (const int step : {-5, -3, -1, 1, 3, 5}) {
          if (*number + step >= range->low && *number + step <= range->high)
            others.emplace_back(*number + step);
        }
      } else {
        std::ranges::copy_if(std::get<Choices>(parameter.domain).values, std::back_inserter(others),
                             [&](const ParamValue& other) {
                               return other != value &&
                                      (!number || std::abs(std::get<int64_t>(other) - *number) <= 2);
                             });
      }
      for (const ParamValue& other : others) all_.emplace_back([&value, other] { value = other; });
    }
  }

  Random& random_;
  std::vector<std::function<void()>> all_;
};

}  // namespace

std::vector<Setting> freeform_settings() {
  std::vector<Setting> all;
  // Adds settings under a prefix. They are active while the setting `count` is above `index`.
  const auto add = [&](const std::string& prefix, const std::vector<Setting>& part,
                       const std::string& count = "", int index = 0) {
    for (Setting setting : part) {
      setting.parameter.name.insert(0, prefix);
      for (const auto& [name, values] : std::exchange(setting.parameter.when, {}))
        setting.parameter.when[prefix + name] = values;
      std::vector<int> above(kMostBlocks - index);
      std::iota(above.begin(), above.end(), index + 1);
      all.push_back(count.empty() ? setting : only_with(setting, count, integers(above)));
    }
  };
  add(top_name(""),
      {ranged("blocks", {1, kMostBlocks, true}, 3), ranged("dense_layers", {1, kMostDense}, 1)});
  for (int block = 0; block < kMostBlocks; ++block) {
    add(block_name(block), {ranged("layers", {1, kMostLayers}, 1)}, top_name("blocks"), block);
    if (block > 0) add(block_name(block), {switched("branches", 0.5, false)}, top_name("blocks"), block);
    for (int layer = 0; layer < kMostLayers; ++layer)
      add(layer_name(block, layer), layer_settings(), block_name(block) + "layers", layer);
  }
  add(top_name("pooling."), pooling_settings());
  for (int layer = 0; layer < kMostDense; ++layer)
    add(dense_name(layer), dense_settings(), top_name("dense_layers"), layer);
  return all;
}

Freeform::Freeform(const Point& point)
    : blocks(integer_at(point, top_name("blocks"))),
      pooling(part_of(point, top_name("pooling."))),
      dense_layers(integer_at(point, top_name("dense_layers"))) {
  for (size_t block = 0; block < blocks.size(); ++block) {
    blocks[block].branches = is_on(point, block_name(block) + "branches");
    for (int layer = 0; layer < integer_at(point, block_name(block) + "layers"); ++layer)
      blocks[block].layers.push_back(part_of(point, layer_name(block, layer)));
  }
  for (size_t layer = 0; layer < dense_layers.size(); ++layer)
    dense_layers[layer] = part_of(point, dense_name(layer));
}

void Freeform::write_to(Point& point) const {
  std::erase_if(point, [](const auto& entry) { return entry.first.starts_with(kPrefix); });
  const auto put = [&](const std::string& prefix, const Point& part) {
    for (const auto& [name, value] : part) point[prefix + name] = value;
  };
  put(top_name(""), {{"blocks", std::ssize(blocks)}, {"dense_layers", std::ssize(dense_layers)}});
  for (size_t block = 0; block < blocks.size(); ++block) {
    const auto& [branches, layers] = blocks[block];
    put(block_name(block), {{"layers", std::ssize(layers)}, {"branches", branches}});
    for (size_t layer = 0; layer < layers.size(); ++layer) put(layer_name(block, layer), layers[layer]);
  }
  put(top_name("pooling."), pooling);
  for (size_t layer = 0; layer < dense_layers.size(); ++layer) put(dense_name(layer), dense_layers[layer]);
}

std::optional<Point> morph_freeform(const Point& point, Random& random) {
  if (!point.contains(top_name("blocks")) || random.uniform() >= kMorphShare) return std::nullopt;
  Freeform network(point);
  Morphisms(network, random).apply_one();
  Point child = point;
  network.write_to(child);
  child["model.sparsity"] = real_at(point, "model.sparsity") + kSparsityStep * random.normal();
  return child;
}

}  // namespace motesmith
