#pragma once

#include "windowed/training/band_stage.h"
#include "windowed/training/table_cache.h"
#include "windowed/window_problem.h"

namespace motesmith {

// A model's inputs for every window, and the tables that they point into if they are stored.
struct FeatureRows {
  LabelledRows data;
  std::vector<Table> tables;
};

// Runs candidates' feature graphs over windows, with the device's kernels. Each part of a concatenation is
// cached by itself, so a new choice of features computes only those that no recent trial had. The cache
// changes only the time taken. Thread-safe.
class FeatureCache {
 public:
  explicit FeatureCache(const WindowProblem& problem) : problem_(problem) {}

  // The windows as recorded, then augmented copies of them: as many as a fixed amount of memory and work
  // allows.
  FeatureRows variants(const Candidate& candidate, const std::vector<Window>& windows,
                       const std::stop_token& cancel);
  // One augmented copy alone.
  FeatureRows changed(const Candidate& candidate, const std::vector<Window>& windows,
                      const std::stop_token& cancel);
  // Like `variants`, of the unlabelled data.
  FeatureRows unlabelled(const Candidate& candidate, const std::vector<Window>& windows, size_t variants,
                         const std::stop_token& cancel);
  // The rules' signals, for windows of the labelled or the unlabelled data. Null if they read none.
  Table signals(Candidate candidate, const Dataset& data, const std::vector<Window>& windows,
                const std::stop_token& cancel);
  // The windows, each with a simulated fault.
  FeatureRows faulty(const Candidate& candidate, const std::vector<Window>& windows,
                     const std::stop_token& cancel);
  // For windows of the data's streams.
  FeatureRows streamed(const Candidate& candidate, const std::vector<Window>& windows,
                       const std::stop_token& cancel);

  // Any graph of the candidate's window, over windows of the data's streams.
  Table streamed(Candidate candidate, const Value& output, const std::vector<Window>& windows,
                 const std::stop_token& cancel);

  // The logarithms of the bands of every frame of each of these recordings of sound.
  std::vector<Table> recording_bands(const BandStage& stage, const std::vector<int>& recordings,
                                     const std::stop_token& cancel);

 private:
  FeatureRows rows_of(const Candidate& candidate, const Dataset& data, const std::vector<Window>& windows,
                      int first_variant, size_t variants, const std::stop_token& cancel);
  Table variant_table(const Candidate& candidate, const Dataset& data, const std::vector<Window>& windows,
                      int variant, const std::stop_token& cancel, IfBusy if_busy = IfBusy::wait);
  std::vector<Table> compute(const Candidate& candidate, const Dataset& data, const std::vector<Value>& parts,
                             const std::vector<Window>& windows, int variant, const std::stop_token& cancel);
  // Null unless the features are a sound's, and can start from its cached bands.
  Table from_bands(const Candidate& candidate, const Dataset& data, const std::vector<Window>& windows,
                   int variant, const std::stop_token& cancel);

  // Frames of data.noise, each clip's at a variance of about 1.
  std::vector<float> noise_frames(const BandStage& stage, const std::stop_token& cancel);

  const WindowProblem& problem_;
  // The second holds a few hours of sound under two front ends.
  TableCache tables_, bands_{4 * TableCache::kMostFloats};
};

}  // namespace motesmith
