#include "data/tracking/frames.h"

#include <fmt/core.h>
#include <stb_image_write.h>

#include <cmath>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "data/formats/image_pixels.h"
#include "data/formats/readers.h"
#include "data/io/listing.h"
#include "data/io/storage.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

ImageSize size_of_frame(const fs::path& file) { return stored_size(read_data(file), file.string()); }

std::string size_text(int height, int width) { return fmt::format("{} high and {} wide", height, width); }

std::vector<fs::path> needed_frames(const fs::path& sequence) {
  std::vector<fs::path> files = frame_files(sequence);
  if (files.empty())
    throw InputError(sequence.string(), "it has no frames, which the detector needs",
                     "Put them in its folder img1/, as PNG, JPEG or BMP files.");
  return files;
}

std::vector<int> fitted_shape(ImageSize stored, const FrameFormat& format) {
  const std::vector<int>& shape = format.shape;
  if (!format.keeps_aspect) return shape;
  const double scale = std::min(1.0 * shape[0] / stored.height, 1.0 * shape[1] / stored.width);
  const auto scaled = [&](int length) { return std::max(static_cast<int>(std::lround(scale * length)), 1); };
  return {scaled(stored.height), scaled(stored.width), shape[2]};
}

}  // namespace

std::vector<fs::path> frame_files(const fs::path& sequence) {
  const fs::path folder = is_folder(sequence / "img1") ? sequence / "img1" : sequence;
  std::vector<fs::path> files;
  std::error_code no_frames;
  for (const fs::path& file : contents_of(folder, no_frames).files) {
    const bool is_picture =
        std::ranges::count(std::array{".png", ".jpg", ".jpeg", ".bmp"}, extension_of(file)) > 0;
    if (is_picture && !file.filename().string().starts_with('.')) files.push_back(file);
  }
  std::ranges::sort(files, {},
                    [](const fs::path& file) { return std::pair(file.stem().string().size(), file); });
  return files;
}

std::vector<int> frame_shape(std::vector<int> shape, const std::vector<fs::path>& sequences,
                             std::vector<std::string>& warnings) {
  std::map<std::pair<int, int>, size_t> frames;
  bool has_grey = false;
  for (const fs::path& sequence : sequences) {
    const std::vector<fs::path> files = needed_frames(sequence);
    const ImageSize size = size_of_frame(files[0]);
    frames[{size.height, size.width}] += files.size();
    has_grey |= size.depth < 3;
  }
  if (shape.empty()) {
    const auto [height, width] =
        std::ranges::max_element(frames, {}, [](const auto& entry) { return entry.second; })->first;
    shape = {height, width};
    std::vector<std::string> others;
    for (const auto& [size, count] : frames) {
      if (size != std::pair(height, width)) others.push_back(size_text(size.first, size.second));
    }
    if (!others.empty())
      warnings.push_back(
          fmt::format("most frames are {}, so the others ({}) are scaled to fit within that; "
                      "set data.shape to the camera's height and width",
                      size_text(height, width), first_few(others)));
  }
  if (shape.size() == 2) shape.push_back(has_grey ? 1 : 3);
  return shape;
}

Footage read_footage(const fs::path& sequence, const FrameFormat& format) {
  const std::vector<fs::path> files = needed_frames(sequence);
  const ImageSize stored = size_of_frame(files[0]);
  check_image_size(stored, {.shape = format.shape}, files[0].string());
  const DataOptions options{.shape = fitted_shape(stored, format)};
  Footage footage{.across = 1.0 * stored.width / options.shape[1],
                  .down = 1.0 * stored.height / options.shape[0]};
  const auto row_bytes = [](const std::vector<int>& shape) {
    return static_cast<size_t>(shape[1]) * shape[2];
  };
  for (const fs::path& file : files) {
    if (const ImageSize size = size_of_frame(file);
        size.height != stored.height || size.width != stored.width)
      throw InputError(
          file.string(),
          fmt::format("it is {}, and the sequence's first frame is {}", size_text(size.height, size.width),
                      size_text(stored.height, stored.width)),
          "Give a sequence's frames one size, which its boxes then refer to.");
    const Series image = read_image_series({{file}, options, {}});
    // A tracker takes 8-bit pixels.
    const float gain = image.pixel_bits == 16 ? 1.0F / 256 : 1;
    Bytes& frame =
        footage.frames.emplace_back(format.shape[0] * row_bytes(format.shape), std::byte{kMarginLevel});
    const size_t filled = row_bytes(options.shape);
    for (size_t row = 0; row * filled < image.samples.size(); ++row) {
      std::ranges::transform(std::span(image.samples).subspan(row * filled, filled),
                             &frame[row * row_bytes(format.shape)],
                             [&](float level) { return std::byte{static_cast<uint8_t>(gain * level)}; });
    }
  }
  return footage;
}

std::string jpeg_of(const Bytes& frame, const std::vector<int>& shape) {
  constexpr int kQuality = 85;
  std::string file;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  stbi_write_jpg_to_func(append, &file, shape[1], shape[0], shape[2], frame.data(), kQuality);
  return file;
}

}  // namespace motesmith
