#include "windowed/training/band_stage.h"

#include <algorithm>
#include <cmath>

#include "base/cancel.h"
#include "ops/ops.h"
#include "ops/signal/signal_ops.h"
#include "windowed/front_ends/front_end.h"
#include "windowed/front_ends/program_input.h"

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

// The bands' graph takes one window, so windows are laid such that their frames follow one another.
std::vector<float> BandStage::logs_of(std::span<const float> samples, const std::stop_token& cancel) const {
  const TensorType& window = bands_.inputs[0]->type;
  const size_t channels = window.channels(), hop = channels * frames() * step_rows();
  const auto rows = static_cast<int>(samples.size() / channels);
  const size_t count = size_t{1} * width() * (std::max(rows - frame_rows(), 0) / step_rows() + 1);
  Interpreter host(compile(bands_));
  std::vector<float> logs, part;
  for (size_t first = 0; logs.size() < count; first += hop) {
    throw_if_cancelled(cancel);
    const std::span<const float> left = samples.subspan(first);
    part.assign(left.begin(), left.begin() + std::min<ptrdiff_t>(std::ssize(left), window.count()));
    part.resize(window.count());
    host.call(kRunEntry, front_end_input(part, Medium::audio, std::vector(channels, kAudioCount)).data());
    for (const float band : host.floats()) logs.push_back(band * unit());
  }
  logs.resize(count);
  return logs;
}

Bytes BandStage::input_of(std::span<const float> logs) const {
  if (node_->type.element != Element::i16) return to_bytes(logs);
  std::vector<int16_t> counts(logs.size());
  for (size_t i = 0; i < counts.size(); ++i)
    counts[i] = static_cast<int16_t>(logs[i] * (1 / ops::kLogBandStep) + std::copysign(0.5F, logs[i]));
  return to_bytes(counts);
}

// The noise goes through the front end itself, so that its bands vary from frame to frame as real ones do.
BandAugmenter BandStage::augmenter(std::span<const float> noise, Random& random) const {
  constexpr int kNoiseFrames = 256, kMostCount = 4096;
  const TensorType& window = bands_.inputs[0]->type;
  BandAugmenter::Bands bands{.frames = node_->type.rows(),
                             .channels = window.channels(),
                             .edges = edges(),
                             .floor = kAudioFloor,
                             .noise = {noise.begin(), noise.end()}};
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
                                       std::span<const float> noise, Random& random,
                                       const std::stop_token& cancel) const {
  const size_t width = node_->type.count();
  const float step = unit();
  std::optional<BandAugmenter> augmenting;
  if (amounts) augmenting = augmenter(noise, random);
  Interpreter host(compile(rest_));
  std::vector<float> logs(width), changed(width), values;
  values.reserve(table.size() / width * rest_.outputs[0]->type.count());
  for (size_t at = 0; at < table.size(); at += width) {
    throw_if_cancelled(cancel);
    for (size_t i = 0; i < width; ++i) logs[i] = table[at + i] * step;
    if (augmenting) augmenting->augment(logs.data(), *amounts, random, changed.data());
    host.call(kRunEntry, input_of(augmenting ? changed : logs).data());
    values.insert(values.end(), host.floats().begin(), host.floats().end());
  }
  return values;
}

}  // namespace motesmith
