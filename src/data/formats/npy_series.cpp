#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "data/detect/columns.h"
#include "data/formats/image_pixels.h"
#include "data/formats/matrix_series.h"
#include "data/formats/npy_array.h"
#include "data/formats/readers.h"
#include "data/formats/table.h"
#include "data/labels/label_arrays.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

size_t values_in(const std::vector<int>& shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

// Moves channels that come before the rows or pixels to the end. Returns a warning if that was a guess.
std::string put_channels_last(NpyArray& array, const ReadRequest& request) {
  const DataOptions& options = request.options;
  const std::vector<int> shape = array.shape();
  const bool has_flat_examples = shape.size() == 2 && (!request.file.label_array.empty() ||
                                                       !options.shape.empty() || options.asks_for_table());
  if (shape.size() < 2 || shape.size() > 4 || has_flat_examples || !request.file.channel.empty()) return "";
  const int axis = shape.size() == 2 ? 0 : 1, first = shape[axis], last = shape.back();
  const int named =
      static_cast<int>(!options.columns.empty()                       ? options.columns.size()
                       : request.expected && options.channels.empty() ? request.expected->channels.size()
                                                                      : 0);
  bool is_first = options.channel_axis == ChannelAxis::first, is_guess = false;
  const bool is_stated =
      options.channel_axis != ChannelAxis::unstated || (shape.size() == 3 && !options.shape.empty());
  if (!is_stated && shape.size() == 4) {
    is_first = last > 4 && first <= 4;
  } else if (!is_stated && (named == first || named == last)) {
    is_first = named != last;
  } else if (!is_stated) {
    // A sensor has few channels, and a recording many rows.
    constexpr int kFewChannels = 16, kManyRows = 32;
    is_first =
        first <= kFewChannels && last >= std::max(kManyRows, 4 * first) && (first > 1 || shape.size() == 3);
    is_guess = last > first && (is_first || shape.size() == 3);
  }
  if (is_first) array.move_axis_last(axis);
  if (!is_guess) return "";
  return fmt::format(
      "an array was read as {} of {}; if it is the other way round, set data.channel_axis = \"{}\"",
      counted(is_first ? last : first, "row"), counted(is_first ? first : last, "channel"),
      is_first ? "last" : "first");
}

// Returns [rows, channels] or [height, width, depth], or nothing if the array is one recording.
std::vector<int> example_shape(const NpyArray& array, const ReadRequest& request) {
  const std::vector<int>& asked = request.options.shape;
  std::vector<int> own(array.shape().begin() + 1, array.shape().end());
  if (own.size() > 3) {
    throw InputError(array.place(), array.described() + " has too many axes",
                     "Save [examples, rows, channels], or [examples, height, width, colours].");
  }
  if (!request.file.channel.empty()) return {static_cast<int>(values_in(own)), 1};
  if (own.size() == 3) return own;
  if (asked.empty()) {
    if (own.size() == 2) return own;
    if (request.file.label_array.empty()) return {};
    return {1, own.empty() ? 1 : own[0]};
  }
  // Only flat examples are reshaped. Giving [channels, rows] the shape [rows, channels] would scramble them.
  const auto fits = [&](std::vector<int> shape) {
    std::vector<int> wanted = asked;
    std::erase(shape, 1);
    std::erase(wanted, 1);
    return shape == wanted || (shape.size() == 1 && values_in(shape) == values_in(wanted));
  };
  if (fits(own) || fits(array.shape())) return asked;
  throw InputError(
      array.place(),
      fmt::format("{} does not hold examples of [{}]", array.described(), fmt::join(asked, ", ")),
      "The first axis counts the examples. Each is flat, or as data.shape says: [rows, channels], or "
      "[height, "
      "width, colours].");
}

double highest_pixel(const NpyArray& array) {
  double highest = 0;
  for (size_t index = 0; index < array.size(); ++index) {
    const double value = array.at(index);
    if (!std::isfinite(value)) continue;
    if (value < 0 || value > UINT16_MAX) {
      throw InputError(
          array.place(), fmt::format("a pixel of {:g}", value),
          "Save the images as the camera gives them, from 0 to 255 or 65535, or from 0.0 to 1.0.");
    }
    highest = std::max(highest, value);
  }
  return highest;
}

Series pictures_in(const NpyArray& array, const std::vector<int>& shape, const DataOptions& options) {
  const ImageSize size{shape[0], shape[1], shape[2]};
  if (size.depth > 4) {
    throw InputError(array.place(), fmt::format("{} has {} colours", array.described(), size.depth),
                     "Put the colours last: [examples, height, width, colours].");
  }
  check_image_size(size, options, array.place());
  Series series{.place = array.place()};
  // Real pixels that all lie from 0 to 1 are scaled to 255. A dark image does not show whether it has 8 or 16
  // bits.
  const double highest = highest_pixel(array), scale = array.holds_reals() && highest <= 1 ? UINT8_MAX : 1;
  if (highest > UINT8_MAX) series.pixel_bits = 16;
  std::vector<uint16_t> pixels(values_in(shape));
  for (size_t start = 0; start < array.size(); start += pixels.size()) {
    bool is_finite = true;
    for (size_t index = 0; index < pixels.size(); ++index) {
      const double value = array.at(start + index);
      is_finite &= std::isfinite(value);
      pixels[index] = is_finite ? static_cast<uint16_t>(std::lround(value * scale)) : 0;
    }
    add_image(series, pixels.data(), size, options);
    if (is_finite) continue;
    series.reject_row(options, series.row_place(series.row_count() - 1), "a pixel is not a usable number",
                      "Correct or remove it");
    series.rows.back().bad = true;
  }
  return series;
}

// An array has no header, so a model that was trained on named channels takes its columns in their order.
std::vector<std::string> array_names(int width, const ReadRequest& request) {
  std::vector<std::string> names = numbered_names("column", width);
  if (!request.expected || std::ssize(request.expected->channels) != width) return names;
  return std::ranges::is_permutation(names, request.expected->channels) ? names : request.expected->channels;
}

Series samples_in(const NpyArray& array, const std::vector<int>& shape, const ReadRequest& request) {
  const int width = shape.empty() ? static_cast<int>(array.size() / array.shape()[0]) : shape[1];
  if (width > kMostColumns ||
      (width > kMostChannels && request.options.channels.empty() && request.options.columns.empty())) {
    throw InputError(array.place(),
                     fmt::format("{} gives {} channels, and at most {} are allowed", array.described(), width,
                                 kMostChannels),
                     "If the channels come first, set data.channel_axis = \"first\". If each row is a flat "
                     "example, set data.shape = [rows, channels], "
                     "or [height, width, colours].");
  }
  const int example_rows = shape.empty() ? 0 : shape[0];
  const std::string& channel = request.file.channel;
  Series series = series_from_matrix({static_cast<int>(array.size() / width),
                                      channel.empty() ? array_names(width, request) : std::vector{channel},
                                      [&](size_t index) { return array.at(index); }, example_rows},
                                     request);
  if (example_rows == 1) series.medium = Medium::table;
  return series;
}

}  // namespace

Series read_npy_series(const ReadRequest& request) {
  NpyArray array(request.file.path);
  const std::string guess = put_channels_last(array, request);
  const std::vector<int> shape = example_shape(array, request);
  Series series =
      shape.size() == 3 ? pictures_in(array, shape, request.options) : samples_in(array, shape, request);
  if (!guess.empty()) series.warnings.push_back(guess);
  if (!request.file.label_array.empty()) apply_label_array(series, request.file, request.options);
  return series;
}

}  // namespace motesmith
