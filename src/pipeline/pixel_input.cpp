#include "pipeline/pixel_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/error.h"

namespace motesmith {
namespace {

template <class Pixel>
Bytes pixels_as(std::span<const float> values) {
  std::vector<Pixel> pixels(values.size());
  std::ranges::transform(values, pixels.begin(), [](float value) {
    return static_cast<Pixel>(std::clamp<float>(value, 0, std::numeric_limits<Pixel>::max()));
  });
  return to_bytes(pixels);
}

}  // namespace

Bytes pixel_input(std::span<const float> pixels, bool is_deep) {
  return is_deep ? pixels_as<uint16_t>(pixels) : pixels_as<uint8_t>(pixels);
}

void check_pixel_depth(const Dataset& data, bool is_deep) {
  const int bits = is_deep ? 16 : 8;
  if (data.pixel_bits == 0 || data.pixel_bits == bits) return;
  throw InputError(
      data.recordings[0].name,
      fmt::format("it has {}-bit pixels, but the model takes {}-bit ones", data.pixel_bits, bits),
      fmt::format("Save it with {} bits, or search again on images like this one.", bits));
}

}  // namespace motesmith
