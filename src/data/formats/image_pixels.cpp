#include "data/formats/image_pixels.h"

#include <fmt/core.h>
#include <stb_image_resize.h>

#include <algorithm>

#include "base/error.h"
#include "data/detect/default_window.h"

namespace motesmith {
namespace {

constexpr int64_t kMostDecodedPixels = 50'000'000;

ImageSize held_size(ImageSize size, const std::vector<int>& shape) {
  size.depth = shape.size() == 3 ? shape[2] : size.depth < 3 ? 1 : 3;
  return shape.empty() ? size : ImageSize{shape[0], shape[1], size.depth};
}

// Grey is the luma of ITU-R BT.601.
template <class Pixel>
std::vector<Pixel> with_depth(const Pixel* pixel, ImageSize size, int depth) {
  std::vector<Pixel> result;
  result.reserve(static_cast<size_t>(size.height) * size.width * depth);
  for (int left = size.height * size.width; left > 0; --left, pixel += size.depth) {
    if (size.depth < 3) {
      result.insert(result.end(), depth, pixel[0]);
    } else if (depth == 3) {
      result.insert(result.end(), pixel, pixel + 3);
    } else {
      result.push_back((299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000);
    }
  }
  return result;
}

bool resize_pixels(const uint8_t* pixels, ImageSize size, uint8_t* out, ImageSize held) {
  return stbir_resize_uint8(pixels, size.width, size.height, 0, out, held.width, held.height, 0,
                            held.depth) != 0;
}

bool resize_pixels(const uint16_t* pixels, ImageSize size, uint16_t* out, ImageSize held) {
  return stbir_resize_uint16_generic(pixels, size.width, size.height, 0, out, held.width, held.height, 0,
                                     held.depth, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                                     STBIR_FILTER_DEFAULT, STBIR_COLORSPACE_LINEAR, nullptr) != 0;
}

void refuse_signal_settings(const DataOptions& options) {
  const auto refuse = [&](bool is_set, const std::string& key, const std::string& instead) {
    if (is_set) throw InputError(options.place(key), "it does not apply to images", "Remove it. " + instead);
  };
  refuse(!options.windows.empty(), "data.window", "An image is one window, and data.shape sets its size.");
  refuse(options.stride.has_value(), "data.stride", "An image is one window.");
  refuse(options.rate_hz > 0, "data.rate_hz", "To keep up with a camera, set target.latency.");
  refuse(!options.channels.empty(), "data.channels", "For grey, set data.shape = [height, width, 1].");
}

}  // namespace

void check_image_size(ImageSize size, const DataOptions& options, const std::string& place) {
  refuse_signal_settings(options);
  const auto pixels = [](ImageSize of) { return static_cast<int64_t>(of.height) * of.width; };
  if (pixels(size) < 1 || pixels(size) > kMostDecodedPixels) {
    throw InputError(place,
                     fmt::format("the image is {} high and {} wide, and 1 to {} million pixels can be read",
                                 size.height, size.width, kMostDecodedPixels / 1'000'000),
                     "Save a smaller copy, or remove the file.");
  }
  const ImageSize held = held_size(size, options.shape);
  if (pixels(held) > kLongestMediaWindow) {
    throw InputError(options.shape.empty() ? place : options.place("data.shape"),
                     fmt::format("an image {} high and {} wide, but a model takes at most {} pixels",
                                 held.height, held.width, kLongestMediaWindow),
                     "Have the images resized, with data.shape = [96, 96] for example.");
  }
}

template <class Pixel>
void add_image(Series& series, const Pixel* pixels, ImageSize size, const DataOptions& options) {
  const ImageSize held = held_size(size, options.shape);
  std::vector<Pixel> values = with_depth(pixels, size, held.depth);
  if (held.height != size.height || held.width != size.width) {
    std::vector<Pixel> resized(static_cast<size_t>(held.height) * held.width * held.depth);
    ensure(resize_pixels(values.data(), size, resized.data(), held),
           "an image of a checked size can be resized");
    values = std::move(resized);
  }
  series.medium = Medium::image;
  series.channels = pixel_channel_names(held.depth);
  series.image_width = held.width;
  series.example_rows = held.height * held.width;
  series.samples.insert(series.samples.end(), values.begin(), values.end());
  series.rows.resize(series.rows.size() + series.example_rows);
  series.spans = {{0, series.row_count()}};
}

template void add_image(Series&, const uint8_t*, ImageSize, const DataOptions&);
template void add_image(Series&, const uint16_t*, ImageSize, const DataOptions&);

void match_pixel_bits(Dataset& data, const Series& series) {
  if (data.pixel_bits == 0) data.pixel_bits = series.pixel_bits;
  if (series.pixel_bits == 0 || series.pixel_bits == data.pixel_bits) return;
  throw InputError(series.place,
                   fmt::format("it has {}-bit pixels, but the images before it have {}-bit ones",
                               series.pixel_bits, data.pixel_bits),
                   "Save them all as the device's camera gives them, or choose one kind with data.files.");
}

bool has_16_bit_pixels(const Dataset& data) { return data.medium == Medium::image && data.pixel_bits == 16; }

void widen_grey(std::vector<float>& samples) {
  std::vector<float> wide(3 * samples.size());
  for (size_t index = 0; index < wide.size(); ++index) wide[index] = samples[index / 3];
  samples = std::move(wide);
}

std::vector<std::string> pixel_channel_names(int depth) {
  if (depth == 1) return {"grey"};
  return {"red", "green", "blue"};
}

}  // namespace motesmith
