#pragma once

#include "base/bytes.h"
#include "base/files.h"
#include "data/tracking/boxes.h"

namespace motesmith {

// The level of the margin beside a frame that does not fill the model's input.
inline constexpr uint8_t kMarginLevel = 128;

// How a video's frames become a model's input.
struct FrameFormat {
  std::vector<int> shape;  // It is the height, the width and the depth, or empty if detections are read.
  // If it is true, a frame is scaled to fit in the top left of the shape. If not, it is stretched.
  bool keeps_aspect = true;
};

struct Footage {
  std::vector<Bytes> frames;    // They have the format's shape.
  double across = 1, down = 1;  // These are the stored pixels for each pixel of the model's input.

  // Converts a box from the stored frames' pixels to the model's.
  Box in_input(const Box& box) const {
    return {box.id, box.left / across, box.top / down, box.width / across, box.height / down, box.score};
  }
};

// Returns a sequence's frames in the order of their numbers, however those are padded.
std::vector<fs::path> frame_files(const fs::path& sequence);

// Completes the task's `shape`, which may be empty or lack a depth, from the size that most frames of these
// sequences have. If it has to choose among sizes, it adds a warning.
std::vector<int> frame_shape(std::vector<int> shape, const std::vector<fs::path>& sequences,
                             std::vector<std::string>& warnings);

Footage read_footage(const fs::path& sequence, const FrameFormat& format);

std::string jpeg_of(const Bytes& frame, const std::vector<int>& shape);

}  // namespace motesmith
