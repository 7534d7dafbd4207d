#include "windowed/training/band_stage.h"

#include <algorithm>
#include <cmath>

#include "base/cancel.h"
#include "compile/interpreter.h"
#include "ops/ops.h"
#include "ops/signal/signal_ops.h"
#include "windowed/front_ends/front_end.h"

namespace motesmith {

std::optional<BandStage> BandStage::of(const Graph& features) {
  const std::vector<Value> nodes = schedule(features);
  const auto found = std::ranges::find_if(nodes, [](const Value& node) { return node->name == kLogMelName; });
  const Value& window = features.inputs.at(0);
  if (found == nodes.end() || window->type.element != Element::i16) return std::nullopt;
  const Value given = ops::input("bands", (*found)->type);
  const Graph rest{{given}, substitute(features, {{*found, given}}).outputs};
  if (std::ranges::count(schedule(rest), window) > 0) return std::nullopt;
  return BandStage(*found, {features.inputs, {bands_as_floats(*found)}}, rest);
}

float BandStage::unit() const { return node_->type.element == Element::i16 ? ops::kLogBandStep : 1; }

// The noise goes through the front end itself, so that its bands vary from frame to frame as real ones do.
BandAugmenter BandStage::augmenter(Random& random) const {
  constexpr int kNoiseFrames = 256, kMostCount = 4096;
  const TensorType& window = bands_.inputs[0]->type;
  BandAugmenter::Bands bands{.frames = node_->type.rows(),
                             .channels = window.channels(),
                             .edges = node_->list("edges"),
                             .floor = kAudioFloor};
  const auto log_variance = static_cast<float>(std::log(std::pow(kMostCount * kAudioCount, 2) / 3));
  Interpreter host(compile(bands_));
  std::vector<int16_t> samples(window.count());
  for (int frames = 0; frames < kNoiseFrames; frames += bands.frames) {
    for (int16_t& sample : samples) sample = static_cast<int16_t>(random.between(-kMostCount, kMostCount));
    host.call(kRunEntry, samples.data());
    for (const float band : host.floats()) bands.noise.push_back(band * unit() - log_variance);
  }
  return BandAugmenter(std::move(bands));
}

std::vector<float> BandStage::features(std::span<const float> table, const Augmentation* amounts,
                                       Random& random, const std::stop_token& cancel) const {
  const size_t width = node_->type.count();
  const float step = unit(), per_step = 1 / step;
  std::optional<BandAugmenter> augmenting;
  if (amounts) augmenting = augmenter(random);
  Interpreter host(compile(rest_));
  std::vector<float> logs(width), changed(width), values;
  std::vector<int16_t> counts(node_->type.element == Element::i16 ? width : 0);
  values.reserve(table.size() / width * rest_.outputs[0]->type.count());
  for (size_t at = 0; at < table.size(); at += width) {
    throw_if_cancelled(cancel);
    for (size_t i = 0; i < width; ++i) logs[i] = table[at + i] * step;
    if (augmenting) augmenting->augment(logs.data(), *amounts, random, changed.data());
    const std::vector<float>& bands = augmenting ? changed : logs;
    for (size_t i = 0; i < counts.size(); ++i)
      counts[i] = static_cast<int16_t>(bands[i] * per_step + std::copysign(0.5F, bands[i]));
    host.call(kRunEntry, counts.empty() ? static_cast<const void*>(bands.data()) : counts.data());
    values.insert(values.end(), host.floats().begin(), host.floats().end());
  }
  return values;
}

}  // namespace motesmith
