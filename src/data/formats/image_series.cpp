#include <fmt/core.h>
#include <libexif/exif-data.h>
#include <stb_image.h>

#include <cstdlib>
#include <memory>
#include <utility>

#include "base/error.h"
#include "data/formats/image_pixels.h"
#include "data/formats/readers.h"
#include "data/io/storage.h"

namespace motesmith {
namespace {

// The decoder invents the pixels that a truncated BMP or JPEG lacks. So it reads through this wrapper, which
// notes when it asks for more bytes than there are.
struct ImageBytes {
  std::string_view unread;
  bool ran_out = false;

  static int read(void* self, char* to, int wanted) {
    auto& bytes = *static_cast<ImageBytes*>(self);
    const size_t count = bytes.unread.copy(to, wanted);
    bytes.unread.remove_prefix(count);
    bytes.ran_out |= count == 0 && wanted > 0;
    return static_cast<int>(count);
  }
  static void skip(void* self, int count) {
    std::string_view& unread = static_cast<ImageBytes*>(self)->unread;
    unread.remove_prefix(std::min<size_t>(count, unread.size()));
  }
  static int at_end(void* self) { return static_cast<ImageBytes*>(self)->unread.empty(); }
};

InputError damaged_image(const std::string& place, const char* cause) {
  return {place, fmt::format("cannot read it as an image: {}", cause ? cause : "damaged"),
          "Save it again as PNG, JPEG or BMP, or remove it."};
}

// Returns EXIF's orientation, from 1 for an upright image to 8.
int orientation_of(std::string_view contents) {
  if (!contents.starts_with("\xFF\xD8")) return 1;
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(contents.data()), contents.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  const bool is_short = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2;
  const int orientation = is_short ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

// Returns the pixels as a viewer shows them, and changes `size` to suit. Returns nothing if they are so
// already.
template <class Pixel>
std::vector<Pixel> upright(const Pixel* pixels, ImageSize& size, int orientation) {
  if (orientation == 1) return {};
  const ImageSize stored = size;
  const bool transposes = orientation >= 5;
  const bool mirrors_rows = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const bool mirrors_columns = orientation == 2 || orientation == 3 || orientation >= 7;
  if (transposes) std::swap(size.height, size.width);
  std::vector<Pixel> shown;
  shown.reserve(static_cast<size_t>(size.height) * size.width * size.depth);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      size_t row = transposes ? x : y, column = transposes ? y : x;
      if (mirrors_rows) row = stored.height - 1 - row;
      if (mirrors_columns) column = stored.width - 1 - column;
      const Pixel* pixel = pixels + (row * stored.width + column) * size.depth;
      shown.insert(shown.end(), pixel, pixel + size.depth);
    }
  }
  return shown;
}

constexpr stbi_io_callbacks kImageCallbacks{ImageBytes::read, ImageBytes::skip, ImageBytes::at_end};

}  // namespace

ImageSize stored_size(std::string_view contents, const std::string& place) {
  ImageSize size;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(contents.data()),
                            static_cast<int>(contents.size()), &size.width, &size.height, &size.depth) == 0) {
    throw damaged_image(place, "the header is damaged, of another format, or of a huge image");
  }
  // A BMP that is stored from the top down has a negative height.
  size.height = static_cast<int>(std::min<int64_t>(std::abs(int64_t{size.height}), INT32_MAX));
  return size;
}

Series read_image_series(const ReadRequest& request) {
  Series series{.place = request.file.path.string()};
  const std::string contents = read_data(request.file.path);
  ImageSize size = stored_size(contents, series.place);
  check_image_size(size, request.options, series.place);

  // Asking for a depth keeps the decoder from adding alpha for a PNG's transparent colour.
  size.depth = size.depth < 3 ? 1 : 3;
  const auto decode = [&](auto load) {
    ImageBytes bytes{contents};
    auto* pixels = load(&kImageCallbacks, &bytes, &size.width, &size.height, nullptr, size.depth);
    const std::unique_ptr<void, void (*)(void*)> owner(pixels, stbi_image_free);
    if (bytes.ran_out) throw damaged_image(series.place, "the file is cut off");
    if (!pixels) throw damaged_image(series.place, stbi_failure_reason());
    const int orientation = orientation_of(contents);
    const auto turned = upright(pixels, size, orientation);
    add_image(series, turned.empty() ? pixels : turned.data(), size, request.options);
    series.pixel_bits = 8 * sizeof *pixels;
  };
  if (stbi_is_16_bit_from_memory(reinterpret_cast<const stbi_uc*>(contents.data()),
                                 static_cast<int>(contents.size())) != 0) {
    decode(stbi_load_16_from_callbacks);
  } else {
    decode(stbi_load_from_callbacks);
  }
  return series;
}

}  // namespace motesmith
