#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/options.h"
#include "data/signal/series.h"

namespace motesmith {

struct ImageSize {
  int height = 0;
  int width = 0;
  int depth = 0;  // It is 1 for grey and 3 for colour, and one more with alpha.
};

// Throws an InputError at `place` if an image is too large to decode or to be a model's input, or if the task
// has settings that only suit other media. It needs no pixels, so it can run before decoding.
void check_image_size(ImageSize size, const DataOptions& options, const std::string& place);

// Appends one example to `series`. It drops alpha, and resizes to data.shape if that is set. `Pixel` is
// uint8_t or uint16_t.
template <class Pixel>
void add_image(Series& series, const Pixel* pixels, ImageSize size, const DataOptions& options);

// Gives `data` the bit depth of the series. Throws an InputError if it already has another, since a model
// could then tell the files apart by their depth.
void match_pixel_bits(Dataset& data, const Series& series);
// Returns true for 16-bit images, which a program takes as uint16_t.
bool has_16_bit_pixels(const Dataset& data);

// Reads the size from an image file's header. Throws an InputError if it is not an image.
ImageSize stored_size(std::string_view contents, const std::string& place);

// Turns grey pixels into red, green and blue ones.
void widen_grey(std::vector<float>& samples);

std::vector<std::string> pixel_channel_names(int depth);

}  // namespace motesmith
