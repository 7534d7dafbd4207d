#pragma once

#include "base/bytes.h"
#include "data/windows.h"

namespace motesmith {

// Throws an InputError if a reading does not fit a 16-bit count at these scales, or if an image has another
// depth than the program's. A program for 16-bit images has count scales of 1.
void check_count_range(const Dataset& data, std::span<const float> scales);

// Readings as a front end takes them: floats, an image's pixels, or with scales the nearest 16-bit counts.
Bytes front_end_input(std::span<const float> readings, Medium medium, std::span<const float> count_scales);

// Readings as a whole program takes them. Where the data has offsets they are doubles, and otherwise as
// above.
Bytes program_input(std::span<const float> readings, const Dataset& data,
                    std::span<const float> count_scales);
Bytes program_input(const Dataset& data, const Segment& segment, int offset, int rows,
                    std::span<const float> count_scales);
inline Bytes program_input(const Dataset& data, Window window, int length,
                           std::span<const float> count_scales) {
  return program_input(data, data.segments[window.segment], window.offset, length, count_scales);
}

}  // namespace motesmith
