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
  int depth = 0;  // 1 for grey and 3 for colour, and one more with alpha
};

// Throws an InputError at `place` for a picture that is too large to decode, or to be a model's input at the
// size that the task gives it, and for settings that only suit other media. It needs no pixels, so it is
// quick.
void check_image_size(ImageSize size, const DataOptions& options, const std::string& place);

// Appends one example to `series`, without alpha and in the shape of data.shape if that is set. A pixel's
// values are uint8_t or uint16_t.
template <class Pixel>
void add_image(Series& series, const Pixel* pixels, ImageSize size, const DataOptions& options);

// Gives `data` the series' bit depth. Throws an InputError if it has another, since a model could then tell
// the files apart by that.
void match_pixel_bits(Dataset& data, const Series& series);
// True if these are images of 16 bits, which a program takes as uint16_t.
bool has_16_bit_pixels(const Dataset& data);

// Of an image file, as it is stored. Throws an InputError unless it is one.
ImageSize stored_size(std::string_view contents, const std::string& place);

// Turns grey pixels into red, green and blue ones.
void widen_grey(std::vector<float>& samples);

std::vector<std::string> pixel_channel_names(int depth);

}  // namespace motesmith
