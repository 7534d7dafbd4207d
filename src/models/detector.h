#pragma once

#include "data/tracking/boxes.h"
#include "models/layers.h"

// The detector is a small CenterTrack (Zhou et al., 2020), with plain convolutions.
namespace motesmith {

inline constexpr int kCellPixels = 4;

std::vector<Setting> detector_settings();

// Builds a network from an image to three maps of cells: a heatmap of logits, sizes, and offsets, as ms_peaks
// reads them.
Graph detector_network(const Point& point, const Shape& image, uint64_t seed);

// This is TinyNS's Eq. 24 to 26: the focal loss of the heatmap, plus the absolute errors of sizes and
// offsets.
Graph detector_loss(const Graph& network);

// This is a true object, in the image's pixels. `back` is the offset to its centre in the previous frame, if
// it was there.
struct DetectorTarget {
  Box box;
  std::optional<std::array<double, 2>> back;
  bool is_optional = false;  // If set, the network may find it or not.
};

int detector_target_floats(const Graph& network);
void fill_detector_target(const Graph& network, const std::vector<DetectorTarget>& objects, float* target);

}  // namespace motesmith
