#include "windowed/front_ends/program_input.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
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

}  // namespace

void check_count_range(const Dataset& data, std::span<const float> scales) {
  if (data.medium == Medium::image) return check_pixel_depth(data, !scales.empty());
  if (scales.empty()) return;
  for (const Recording& recording : data.recordings) {
    for (size_t i = 0, channel = 0; i < recording.samples.size();
         ++i, channel = channel + 1 < scales.size() ? channel + 1 : 0) {
      if (std::abs(recording.samples[i] / scales[channel]) < 32769) continue;
      throw InputError(recording.name,
                       fmt::format("{} reads {}, which is beyond 16 bits at {} a count",
                                   data.channels[channel], recording.samples[i], scales[channel]),
                       "Check the recording's units, and that target.input_scale is one count in them.");
    }
  }
}

Bytes front_end_input(std::span<const float> readings, Medium medium, std::span<const float> count_scales) {
  if (medium == Medium::image) return pixel_input(readings, !count_scales.empty());
  if (count_scales.empty()) return to_bytes(readings);
  std::vector<int16_t> counts(readings.size());
  for (size_t channel = 0; channel < count_scales.size(); ++channel) {
    for (size_t i = channel; i < counts.size(); i += count_scales.size()) {
      const float steps = std::clamp(readings[i] / count_scales[channel], -32768.0F, 32767.0F);
      counts[i] = static_cast<int16_t>(steps + std::copysign(0.5F, steps));
    }
  }
  return to_bytes(counts);
}

Bytes program_input(std::span<const float> readings, const Dataset& data,
                    std::span<const float> count_scales) {
  if (data.offsets.empty()) return front_end_input(readings, data.medium, count_scales);
  std::vector<double> whole(readings.size());
  for (size_t i = 0; i < whole.size(); ++i) whole[i] = data.offsets[i % data.offsets.size()] + readings[i];
  return to_bytes(whole);
}

Bytes program_input(const Dataset& data, const Segment& segment, int offset, int rows,
                    std::span<const float> count_scales) {
  return program_input({data.row(segment, offset), rows * data.channels.size()}, data, count_scales);
}

}  // namespace motesmith
