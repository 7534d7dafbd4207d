#pragma once

#include <optional>
#include <stop_token>

#include "compile/interpreter.h"
#include "train/augment/band_augmenter.h"

namespace motesmith {

// A sound's feature graph, cut at its log-mel bands. The FFT is most of a front end's work, so the bands are
// computed once for each window, and every augmented copy and every choice of MFCCs starts from them.
class BandStage {
 public:
  // Returns nothing if the graph has no such bands, or reads the samples in some other way too.
  static std::optional<BandStage> of(const Graph& features);

  // From the window to the bands, as floats.
  const Graph& bands() const { return bands_; }
  // From the bands, in the device's own type, to the features.
  const Graph& rest() const { return rest_; }
  int frames() const { return node_->type.rows(); }
  int width() const { return node_->type.channels(); }
  int frame_rows() const { return node_->integer("length"); }
  int step_rows() const { return node_->integer("step"); }
  const std::vector<int>& edges() const { return node_->list("edges"); }

  // Returns the natural logarithms of the bands of every frame of some samples, with one frame at the least.
  std::vector<float> logs_of(std::span<const float> samples, const std::stop_token& cancel) const;
  // Returns such logarithms as `rest` takes them.
  Bytes input_of(std::span<const float> logs) const;
  // Turns a table of windows' bands into one of the features. With a null `amounts`, they are the device's,
  // bit for bit. `noise` has frames of logarithms to mix in beside white noise, and may be empty.
  std::vector<float> features(std::span<const float> table, const Augmentation* amounts,
                              std::span<const float> noise, Random& random,
                              const std::stop_token& cancel) const;

 private:
  BandStage(Value node, Graph bands, Graph rest)
      : node_(std::move(node)), bands_(std::move(bands)), rest_(std::move(rest)) {}
  BandAugmenter augmenter(std::span<const float> noise, Random& random) const;
  float unit() const;

  Value node_;
  Graph bands_, rest_;
};

}  // namespace motesmith
