#pragma once

#include <optional>
#include <stop_token>

#include "graph/graph.h"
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
  // Turns a table of those into one of the features. With a null `amounts`, they are the device's, bit for
  // bit.
  std::vector<float> features(std::span<const float> table, const Augmentation* amounts, Random& random,
                              const std::stop_token& cancel) const;

 private:
  BandStage(Value node, Graph bands, Graph rest)
      : node_(std::move(node)), bands_(std::move(bands)), rest_(std::move(rest)) {}
  BandAugmenter augmenter(Random& random) const;
  float unit() const;

  Value node_;
  Graph bands_, rest_;
};

}  // namespace motesmith
