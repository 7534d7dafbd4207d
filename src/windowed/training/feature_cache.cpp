#include "windowed/training/feature_cache.h"

#include <algorithm>

#include "base/cancel.h"
#include "base/hash.h"
#include "compile/interpreter.h"
#include "compile/passes/layer_values.h"
#include "data/alarms/activity.h"
#include "graph/op.h"
#include "graph/print.h"
#include "simd/layout.h"
#include "train/augment/synthetic_anomalies.h"
#include "windowed/batch_runner.h"

namespace motesmith {
namespace {

constexpr int64_t kAugmentedFloats = 12'000'000;
// All the windows of a copy are turned by one angle.
constexpr int kFewestSymmetricCopies = 3;
constexpr size_t kMostRepeatedFloats = 2'000'000;
// Recorded noise is what the device will meet, so it is mixed in louder than white noise is.
constexpr double kRecordedNoiseGain = 3;
constexpr int kFaultyVariant = -1, kStreamedVariant = -2;

int augmented_copies(const Candidate& candidate, const FrontEnd& front_end, size_t windows) {
  if (candidate.training.augmentation == Augmentation{}) return 0;
  const int fewest = candidate.training.augmentation.symmetries == Symmetries{} ? 1 : kFewestSymmetricCopies;
  const int samples = candidate.features.inputs[0]->type.count();
  const int width =
      std::max(samples / front_end.traits.samples_per_feature, candidate.features.outputs[0]->type.count());
  const int64_t affordable = kAugmentedFloats / (width * static_cast<int64_t>(windows));
  return static_cast<int>(
      std::min<int64_t>(std::max<int64_t>(affordable, fewest), candidate.most_variants - 1));
}

bool only_converts(const Value& node) {
  return node->inputs.empty() || is_op(node, ops::kClean) || is_op(node, ops::kFromCounts);
}

Table side_by_side(const std::vector<Table>& tables, const std::vector<Value>& parts) {
  if (tables.size() == 1) return tables[0];
  const size_t rows = tables[0]->size() / parts[0]->type.channels();
  size_t width = 0;
  for (const Value& part : parts) width += part->type.channels();
  std::vector<float> joined;
  joined.reserve(rows * width);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < parts.size(); ++i) {
      const int channels = parts[i]->type.channels();
      const float* values = tables[i]->data() + row * channels;
      joined.insert(joined.end(), values, values + channels);
    }
  }
  return std::make_shared<std::vector<float>>(std::move(joined));
}

// Gives a candidate's program each window: as recorded, augmented, or with a fault. Thread-safe.
class WindowInputs {
 public:
  WindowInputs(const WindowProblem& problem, const Candidate& candidate, const Dataset& data,
               const std::vector<Window>& windows, int variant)
      : problem_(problem),
        data_(data),
        segments_(variant == kStreamedVariant ? data.streams : data.segments),
        length_(candidate.window.length),
        augmentation_(candidate.training.augmentation) {
    if (variant == kFaultyVariant) faults_.emplace(data, windows);
  }

  uint64_t seed(int variant) const { return derive_seed(problem_.task.search.strategy.seed, variant); }

  Bytes of(Window window, int variant, Random& random, int more_rows = 0) const {
    const std::span<const float> scales = problem_.recipe.count_scales();
    const std::span recorded(data_.row(segments_[window.segment], window.offset),
                             (length_ + more_rows) * data_.channels.size());
    if (variant <= 0 && !faults_) return front_end_input(recorded, data_.medium, scales);
    std::vector<float> readings(recorded.size() + kVectorSlack);
    std::ranges::copy(recorded, readings.begin());
    if (variant > 0 && augmentation_ != Augmentation{.symmetries = augmentation_.symmetries})
      augment(data_, window, length_, problem_.recipe.front_end().channels.triads, augmentation_, random,
              readings.data());
    if (variant > 0 && data_.imu) {
      Symmetry(*data_.imu, augmentation_.symmetries, variant)
          .move_readings(std::span(readings).first(recorded.size()), data_.channels.size());
    }
    if (faults_) faults_->add(readings.data(), length_, random);
    return front_end_input(std::span(readings).first(recorded.size()), data_.medium, scales);
  }

 private:
  const WindowProblem& problem_;
  const Dataset& data_;
  const std::vector<Segment>& segments_;
  int length_;
  Augmentation augmentation_;
  std::optional<SyntheticAnomalies> faults_;
};

// Computes one window's features at a time. A row is the same whenever it is asked for. Thread-safe.
class FeaturesOnDemand {
 public:
  FeaturesOnDemand(WindowInputs inputs, Graph features, std::vector<Window> windows)
      : inputs_(std::move(inputs)), features_(std::move(features)), windows_(std::move(windows)) {}

  void write(int index, int variant, float* out) {
    std::unique_ptr<Interpreter> host = borrow();
    Random random(derive_seed(inputs_.seed(variant), index));
    host->call(kRunEntry, inputs_.of(windows_[index], variant, random).data());
    std::ranges::copy(host->floats(), out);
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(host));
  }

 private:
  std::unique_ptr<Interpreter> borrow() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return std::make_unique<Interpreter>(compile(features_, Placing::first_fit));
    std::unique_ptr<Interpreter> host = std::move(idle_.back());
    idle_.pop_back();
    return host;
  }

  WindowInputs inputs_;
  Graph features_;
  std::vector<Window> windows_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Interpreter>> idle_;
};

}  // namespace

FeatureRows FeatureCache::variants(const Candidate& candidate, const std::vector<Window>& windows,
                                   const std::stop_token& cancel) {
  return rows_of(candidate, problem_.data, windows, 0,
                 1 + augmented_copies(candidate, problem_.recipe.front_end(), windows.size()), cancel);
}

FeatureRows FeatureCache::changed(const Candidate& candidate, const std::vector<Window>& windows,
                                  const std::stop_token& cancel) {
  return rows_of(candidate, problem_.data, windows, 1, 1, cancel);
}

FeatureRows FeatureCache::unlabelled(const Candidate& candidate, const std::vector<Window>& windows,
                                     size_t variants, const std::stop_token& cancel) {
  return rows_of(candidate, problem_.unlabelled, windows, 0, variants, cancel);
}

FeatureRows FeatureCache::streamed(const Candidate& candidate, const std::vector<Window>& windows,
                                   const std::stop_token& cancel) {
  return rows_of(candidate, problem_.data, windows, kStreamedVariant, 1, cancel);
}

FeatureRows FeatureCache::rows_of(const Candidate& candidate, const Dataset& data,
                                  const std::vector<Window>& windows, int first_variant, size_t variants,
                                  const std::stop_token& cancel) {
  FeatureRows rows{{candidate.features.outputs[0]->type.count(), std::vector<const float*>(variants)}};
  if (problem_.recipe.stores_features(candidate, windows.size())) {
    // Beside its augmented copies, a long table of plain readings would only repeat the data.
    const bool repeats_data = variants > 1 && windows.size() * rows.data.width > kMostRepeatedFloats &&
                              std::ranges::all_of(schedule(candidate.features), only_converts);
    rows.tables.resize(variants);
    // Trials that start together then share the work, since each first takes what the others have not begun.
    for (const IfBusy if_busy : {IfBusy::skip, IfBusy::wait}) {
      for (int i = repeats_data ? 1 : 0; i < std::ssize(rows.tables); ++i) {
        if (!rows.tables[i])
          rows.tables[i] = variant_table(candidate, data, windows, first_variant + i, cancel, if_busy);
      }
    }
    std::ranges::transform(rows.tables, rows.data.variants.begin(),
                           [](const Table& table) { return table ? table->data() : nullptr; });
    if (!repeats_data) return rows;
  }
  const auto source = std::make_shared<FeaturesOnDemand>(
      WindowInputs(problem_, candidate, data, windows, first_variant), candidate.features, windows);
  rows.data.compute = [source, first_variant, cancel](int index, size_t variant, float* out) {
    throw_if_cancelled(cancel);
    source->write(index, first_variant + static_cast<int>(variant), out);
  };
  return rows;
}

Table FeatureCache::signals(Candidate candidate, const Dataset& data, const std::vector<Window>& windows,
                            const std::stop_token& cancel) {
  if (!candidate.conditions.signals) return nullptr;
  candidate.features.outputs = {candidate.conditions.signals};
  return variant_table(candidate, data, windows, 0, cancel);
}

FeatureRows FeatureCache::faulty(const Candidate& candidate, const std::vector<Window>& windows,
                                 const std::stop_token& cancel) {
  return rows_of(candidate, problem_.data, windows, kFaultyVariant, 1, cancel);
}

Table FeatureCache::streamed(Candidate candidate, const Value& output, const std::vector<Window>& windows,
                             const std::stop_token& cancel) {
  candidate.features.outputs = {output};
  return variant_table(candidate, problem_.data, windows, kStreamedVariant, cancel);
}

Table FeatureCache::variant_table(const Candidate& candidate, const Dataset& data,
                                  const std::vector<Window>& windows, int variant,
                                  const std::stop_token& cancel, IfBusy if_busy) {
  const Value& features = candidate.features.outputs.at(0);
  const std::vector<Value> parts = is_op(features, ops::kConcat) ? features->inputs : std::vector{features};
  const uint64_t source = variant == kStreamedVariant ? hash_bytes(to_bytes(windows))
                          : variant <= 0
                              ? variant
                              : hash_bytes(to_bytes(std::array{candidate.training.augmentation}), variant);
  std::vector<uint64_t> keys(parts.size());
  std::ranges::transform(parts, keys.begin(), [&](const Value& part) {
    return derive_seed(fingerprint({candidate.features.inputs, {part}}), source ^ data.hash);
  });
  const std::optional<std::vector<Table>> tables =
      tables_.get(keys, if_busy, cancel, [&](const std::vector<size_t>& indices) {
        std::vector<Value> missing(indices.size());
        std::ranges::transform(indices, missing.begin(), [&](size_t i) { return parts[i]; });
        return compute(candidate, data, missing, windows, variant, cancel);
      });
  return tables ? side_by_side(*tables, parts) : nullptr;
}

std::vector<Table> FeatureCache::compute(const Candidate& candidate, const Dataset& data,
                                         const std::vector<Value>& parts, const std::vector<Window>& windows,
                                         int variant, const std::stop_token& cancel) {
  if (const Table table = from_bands(candidate, data, windows, variant, cancel)) return {table};
  const WindowInputs inputs(problem_, candidate, data, windows, variant);
  Random random(inputs.seed(variant));
  const bool is_as_recorded = variant == 0 || variant == kStreamedVariant;
  const BatchRunner runner({candidate.features.inputs, parts},
                           is_as_recorded && candidate.streams ? candidate.window.stride : 0);
  std::vector<std::vector<float>> values = runner.run(
      windows, [&](Window window, int more_rows) { return inputs.of(window, variant, random, more_rows); },
      cancel);
  std::vector<Table> tables;
  tables.reserve(values.size());
  for (std::vector<float>& table : values)
    tables.push_back(std::make_shared<std::vector<float>>(std::move(table)));
  return tables;
}

Table FeatureCache::from_bands(const Candidate& candidate, const Dataset& data,
                               const std::vector<Window>& windows, int variant,
                               const std::stop_token& cancel) {
  const Graph& features = candidate.features;
  if (variant < 0 || data.medium != Medium::audio || is_op(features.outputs[0], ops::kConcat)) return nullptr;
  const std::optional<BandStage> stage = BandStage::of(features);
  if (!stage || (variant == 0 && fingerprint(stage->bands()) == fingerprint(features))) return nullptr;
  Candidate of_bands = candidate;
  of_bands.features = stage->bands();
  if (windows.size() * of_bands.features.outputs[0]->type.count() > TableCache::kMostFloats * 3 / 4)
    return nullptr;
  const Table bands = variant_table(of_bands, data, windows, 0, cancel);
  Random random(derive_seed(problem_.task.search.strategy.seed, variant));
  const std::vector<float> noise = variant > 0 ? noise_frames(*stage, cancel) : std::vector<float>();
  Augmentation amounts = candidate.training.augmentation;
  if (!noise.empty()) amounts.noise *= kRecordedNoiseGain;
  return std::make_shared<std::vector<float>>(
      stage->features(*bands, variant > 0 ? &amounts : nullptr, noise, random, cancel));
}

std::vector<Table> FeatureCache::recording_bands(const BandStage& stage, const std::vector<int>& recordings,
                                                 const std::stop_token& cancel) {
  const uint64_t front_end = fingerprint(stage.bands());
  std::vector<Table> tables(recordings.size());
  for (const IfBusy if_busy : {IfBusy::skip, IfBusy::wait}) {
    for (size_t i = 0; i < tables.size(); ++i) {
      if (tables[i]) continue;
      const auto found =
          bands_.get({derive_seed(front_end, recordings[i])}, if_busy, cancel, [&](const auto&) {
            return std::vector<Table>{std::make_shared<std::vector<float>>(
                stage.logs_of(problem_.data.recordings[recordings[i]].samples, cancel))};
          });
      if (found) tables[i] = found->front();
    }
  }
  return tables;
}

std::vector<float> FeatureCache::noise_frames(const BandStage& stage, const std::stop_token& cancel) {
  std::vector<float> frames;
  for (const Segment& clip : problem_.data.noise) {
    const float level = standard_deviation(problem_.data, clip);
    if (clip.test || level < kAudioCount) continue;
    const Table logs = recording_bands(stage, {clip.recording}, cancel)[0];
    const size_t first = size_t{1} * stage.width() * (clip.first_row / stage.step_rows());
    const size_t end =
        std::min(first + size_t{1} * stage.width() * (clip.rows / stage.step_rows()), logs->size());
    for (size_t at = first; at < end; ++at) frames.push_back((*logs)[at] - 2 * std::log(level));
  }
  return frames;
}

}  // namespace motesmith
