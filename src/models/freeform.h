#pragma once

#include "models/settings.h"

// This is the free-form convolutional space of muNAS (Liberis et al., 2021), whose parameters are
// "model.freeform.*".
namespace motesmith {

// This holds a network as lists, which is how it is built and morphed. Each part's settings are keyed by the
// last word of their names.
struct Freeform {
  struct Block {
    // If set, the block runs in parallel with the previous one, and their outputs are added.
    bool branches = false;
    std::vector<Point> layers;
  };

  explicit Freeform(const Point& point);
  // Replaces the point's free-form settings with this network's.
  void write_to(Point& point) const;

  std::vector<Block> blocks;
  Point pooling;
  std::vector<Point> dense_layers;
};

std::vector<Setting> freeform_settings();

// Applies one of muNAS's morphisms, and a step in the sparsity. Returns nothing for another backbone, and
// also now and then at random, so that the other settings get to change too.
std::optional<Point> morph_freeform(const Point& point, Random& random);

}  // namespace motesmith
