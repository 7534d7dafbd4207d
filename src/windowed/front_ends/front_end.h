#pragma once

#include "data/dataset.h"
#include "windowed/front_ends/feature_library.h"

namespace motesmith {

// From a window to what a model reads: its samples, filtered or not, features of them, or a spectrogram.
struct FrontEnd {
  Medium medium;
  Channels channels;
  Arithmetic arithmetic;
  double rate_hz;
  int image_width;
  std::vector<float> offsets;  // to take off each channel before a spectrogram; empty for none

  // "model.input", and the settings of each of its forms.
  std::vector<Setting> settings(int shortest_window) const;
  // It has no parameters. An 8-bit image's values come out at about the scale of standardised ones.
  Graph build(const Point& point, int window_rows) const;
  // Nearly the same values, from readings as floats, by steps that have gradients.
  Graph build_smooth(const Point& point, int window_rows) const;
  bool takes_bytes() const { return medium == Medium::image && channels.count_scales.empty(); }
  // The program's input.
  Value window(int rows) const;
};

// The level of each channel whose signal is tiny beside it, and 0 for the others. Such a level would leak
// into a spectrogram's lowest bands, and drown them. Empty if no channel has one.
std::vector<float> large_offsets(const Dataset& data);

// Bytes of 0 to 255 become -2 to 2.
Value pixel_values(const Value& image);
// An image's bytes go to an int8 network's levels through one table, so that they never exist as floats.
Graph without_pixel_floats(const Graph& graph);

// The forms of input that have a row for each frame and a column for each band.
inline Choices spectral_inputs() { return words({"spectrogram", "log_mel", "mfcc"}); }

}  // namespace motesmith
