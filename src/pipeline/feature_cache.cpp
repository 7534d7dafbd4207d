#include "pipeline/feature_cache.h"

#include <algorithm>

#include "base/cancel.h"
#include "base/hash.h"
#include "compile/interpreter.h"
#include "graph/op.h"
#include "graph/print.h"
#include "train/faults.h"

namespace motesmith {
namespace {

constexpr size_t kMostKeptFloats = 24'000'000;
constexpr int64_t kAugmentedFloats = 12'000'000;
constexpr int kMostCopies = 16;
constexpr int kFaultyVariant = -1, kStreamedVariant = -2;
// Sound has many samples for each feature, and would otherwise get one copy.
constexpr int kAudioSamplesAFloat = 16;

int augmented_copies(const Candidate& candidate, Medium medium, size_t windows) {
  if (candidate.regimen.augmentation == Augmentation{}) return 0;
  const int samples = candidate.features.inputs[0]->type.count();
  const int width = std::max(medium == Medium::audio ? samples / kAudioSamplesAFloat : samples,
                             candidate.features.outputs[0]->type.count());
  return static_cast<int>(
      std::clamp<int64_t>(kAugmentedFloats / (width * static_cast<int64_t>(windows)), 1, kMostCopies));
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

}  // namespace

std::vector<Table> FeatureCache::variants(const Candidate& candidate, const std::vector<Window>& windows,
                                          const std::stop_token& cancel) {
  std::vector<Table> tables(1 + augmented_copies(candidate, problem_.data.medium, windows.size()));
  for (int variant = 0; variant < std::ssize(tables); ++variant)
    tables[variant] = variant_table(candidate, problem_.data, windows, variant, cancel);
  return tables;
}

std::vector<Table> FeatureCache::unlabelled(const Candidate& candidate, const std::vector<Window>& windows,
                                            size_t variants, const std::stop_token& cancel) {
  std::vector<Table> tables(variants);
  for (int variant = 0; variant < std::ssize(tables); ++variant)
    tables[variant] = variant_table(candidate, problem_.unlabelled, windows, variant, cancel);
  return tables;
}

Table FeatureCache::signals(Candidate candidate, const Dataset& data, const std::vector<Window>& windows,
                            const std::stop_token& cancel) {
  if (!candidate.conditions.signals) return nullptr;
  candidate.features.outputs = {candidate.conditions.signals};
  return variant_table(candidate, data, windows, 0, cancel);
}

Table FeatureCache::faulty(const Candidate& candidate, const std::vector<Window>& windows,
                           const std::stop_token& cancel) {
  return variant_table(candidate, problem_.data, windows, kFaultyVariant, cancel);
}

Table FeatureCache::streamed(Candidate candidate, const Value& output, const std::vector<Window>& windows,
                             const std::stop_token& cancel) {
  candidate.features.outputs = {output};
  return variant_table(candidate, problem_.data, windows, kStreamedVariant, cancel);
}

Table FeatureCache::variant_table(const Candidate& candidate, const Dataset& data,
                                  const std::vector<Window>& windows, int variant,
                                  const std::stop_token& cancel) {
  const Value& features = candidate.features.outputs.at(0);
  const std::vector<Value> parts = features->op->name == "concat" ? features->inputs : std::vector{features};
  const uint64_t source = variant == kStreamedVariant ? hash_bytes(to_bytes(windows))
                          : variant <= 0
                              ? variant
                              : hash_bytes(to_bytes(std::array{candidate.regimen.augmentation}), variant);
  std::vector<uint64_t> keys;
  std::vector<Table> tables;
  std::vector<Value> missing;
  for (const Value& part : parts) {
    keys.push_back(derive_seed(fingerprint({candidate.features.inputs, {part}}), source ^ data.hash));
    if (!tables.emplace_back(find(keys.back()))) missing.push_back(part);
  }
  const std::vector<Table> computed = compute(candidate, data, missing, windows, variant, cancel);
  for (size_t i = 0, next = 0; i < parts.size(); ++i) {
    if (!tables[i]) keep(keys[i], tables[i] = computed[next++]);
  }
  return side_by_side(tables, parts);
}

std::vector<Table> FeatureCache::compute(const Candidate& candidate, const Dataset& data,
                                         const std::vector<Value>& parts, const std::vector<Window>& windows,
                                         int variant, const std::stop_token& cancel) const {
  if (parts.empty()) return {};
  Interpreter host(compile(Graph{candidate.features.inputs, parts}));
  std::vector<std::vector<float>> values(parts.size());
  for (size_t i = 0; i < parts.size(); ++i) values[i].reserve(windows.size() * parts[i]->type.count());

  const int length = candidate.window.length;
  const std::optional<Faults> faults =
      variant == kFaultyVariant ? std::optional(Faults(data, windows)) : std::nullopt;
  std::vector<float> readings(candidate.features.inputs[0]->type.count());
  Random random(derive_seed(problem_.task.search.strategy.seed, variant));
  for (const Window& window : windows) {
    throw_if_cancelled(cancel);
    if (variant > 0) {
      augment(data, window, length, problem_.recipe.channels().triads, candidate.regimen.augmentation, random,
              readings.data());
    } else {
      const Segment& segment = (variant == kStreamedVariant ? data.streams : data.segments)[window.segment];
      std::copy_n(data.row(segment, window.offset), readings.size(), readings.begin());
    }
    if (faults) faults->add(readings.data(), length, random);
    host.call(kRunEntry, program_input(readings, data.medium, problem_.recipe.count_scales()).data());
    for (size_t i = 0; i < parts.size(); ++i) {
      const std::span<const float> row = host.floats(i);
      values[i].insert(values[i].end(), row.begin(), row.end());
    }
  }
  std::vector<Table> tables;
  tables.reserve(values.size());
  for (std::vector<float>& table : values)
    tables.push_back(std::make_shared<std::vector<float>>(std::move(table)));
  return tables;
}

Table FeatureCache::find(uint64_t key) {
  const std::lock_guard lock(mutex_);
  const auto found = kept_.find(key);
  if (found == kept_.end()) return nullptr;
  found->second.last_use = ++uses_;
  return found->second.table;
}

void FeatureCache::keep(uint64_t key, const Table& table) {
  const std::lock_guard lock(mutex_);
  if (table->size() > kMostKeptFloats || !kept_.emplace(key, Kept{table, ++uses_}).second) return;
  kept_floats_ += table->size();
  while (kept_floats_ > kMostKeptFloats) {
    const auto oldest =
        std::ranges::min_element(kept_, {}, [](const auto& entry) { return entry.second.last_use; });
    kept_floats_ -= oldest->second.table->size();
    kept_.erase(oldest);
  }
}

}  // namespace motesmith
