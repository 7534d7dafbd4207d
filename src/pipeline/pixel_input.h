#pragma once

#include "base/bytes.h"
#include "data/dataset.h"

// A program for 16-bit images, which has count scales of 1, takes uint16_t. Any other takes bytes.
namespace motesmith {

Bytes pixel_input(std::span<const float> pixels, bool is_deep);

// Throws an InputError if the images' depth is not the program's.
void check_pixel_depth(const Dataset& data, bool is_deep);

}  // namespace motesmith
