#include "data/formats/npy_array.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/half_float.h"
#include "data/formats/table.h"
#include "data/io/storage.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// Returns the rest of the header, from the start of a key's value. The header is a Python dictionary, such as
// {'descr': '<f8', 'fortran_order': False, 'shape': (1000, 11), }.
std::string_view from_value_of(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  return header.substr(std::min(header.find_first_not_of(": ", colon), header.size()));
}

uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  uint64_t bits = 0;
  for (size_t index = 0; index < bytes.size(); ++index) {
    bits = bits << 8 | static_cast<uint8_t>(bytes[big_endian ? index : bytes.size() - 1 - index]);
  }
  return bits;
}

}  // namespace

NpyArray::NpyArray(const fs::path& path, Holding holding) : place_(path.string()) {
  if (extension_of(path) == ".txt") {
    read_table(path);
    return;
  }
  contents_ = read_data(path);
  const std::string_view header = find_header();
  parse_type(from_value_of(header, "descr"), holding);
  const std::string_view order = from_value_of(header, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) fail("the header is damaged");
  parse_shape(from_value_of(header, "shape"));
  set_strides(order.starts_with("True"));
}

void NpyArray::read_table(const fs::path& path) {
  Table table(path);
  while (table.next()) {
    if (const auto cause = table.width_mismatch())
      throw InputError(table.place(), *cause, "Correct the line, or copy the file again.");
    for (int column = 0; column < table.width(); ++column) {
      const double value = table.number(column).value_or(NAN);
      contents_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
  }
  if (contents_.empty()) throw InputError(place_, "no rows of numbers", "Copy the file again.");
  kind_ = 'f';
  item_bytes_ = sizeof(double);
  big_endian_ = std::endian::native == std::endian::big;
  size_ = contents_.size() / item_bytes_;
  shape_ = {static_cast<int>(size_ / table.width()), table.width()};
  set_strides(false);
}

std::string_view NpyArray::find_header() {
  constexpr std::string_view kMagic = "\x93NUMPY";
  const std::string_view bytes = contents_;
  if (!bytes.starts_with(kMagic) || bytes.size() < 12) fail("not a .npy file");
  const int version = static_cast<uint8_t>(bytes[kMagic.size()]);
  if (version < 1 || version > 3) fail(fmt::format("version {} of the .npy format is not known", version));
  const size_t length_at = kMagic.size() + 2, length_bytes = version == 1 ? 2 : 4;
  const size_t length = unsigned_from(bytes.substr(length_at, length_bytes), false);
  data_start_ = length_at + length_bytes + length;
  if (data_start_ > bytes.size()) fail("the file is cut off in its header");
  return bytes.substr(length_at + length_bytes, length);
}

void NpyArray::parse_type(std::string_view type, Holding holding) {
  static const std::set<std::string_view> readable{"b1", "i1", "i2", "i4", "i8", "u1",
                                                   "u2", "u4", "u8", "f2", "f4", "f8"};
  if (type.size() < 4) fail("the header is damaged");
  const bool has_fields = type[0] == '[';
  type = type.substr(1, type.find(type[0], 1) - 1);
  uint8_t letters = 0;
  if (holding == Holding::numbers_or_text && !has_fields && type.size() > 2 &&
      (type[1] == 'U' || type[1] == 'S') &&
      std::from_chars(&type[2], type.data() + type.size(), letters).ec == std::errc() && letters > 0) {
    big_endian_ = type[0] == '>';
    kind_ = type[1];
    item_bytes_ = kind_ == 'U' ? 4 * letters : letters;
    return;
  }
  if (has_fields || type.size() != 3 || !readable.contains(type.substr(1))) {
    const std::string held = has_fields                            ? "named fields"
                             : type.find('O') != std::string::npos ? "Python objects"
                                                                   : "the type " + in_quotes(type);
    throw InputError(place_, fmt::format("the array holds {}, not plain numbers", held),
                     "Save it with .astype(\"float32\"), or labels with .astype(str).");
  }
  big_endian_ = type[0] == '>';
  kind_ = type[1];
  item_bytes_ = type[2] - '0';
}

void NpyArray::parse_shape(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == std::string::npos) fail("the header is damaged");
  text = text.substr(1, text.find(')') - 1);
  const size_t room = (contents_.size() - data_start_) / item_bytes_;
  // Python 2 ends a long integer with an L.
  for (size_t at = 0; (at = text.find_first_not_of(", L", at)) != std::string::npos;) {
    unsigned length = 0;
    const auto [end, error] = std::from_chars(&text[at], text.data() + text.size(), length);
    if (error != std::errc()) fail("the header is damaged");
    if (length == 0) throw InputError(place_, "the array is empty", "Remove the file.");
    if (length > room / size_) fail("the file is cut off: it holds fewer values than its shape needs");
    shape_.push_back(static_cast<int>(length));
    size_ *= length;
    at = end - text.data();
  }
  if (shape_.empty()) throw InputError(place_, "a single number, not an array", "Remove the file.");
}

std::string NpyArray::described() const { return fmt::format("the shape [{}]", fmt::join(shape_, ", ")); }

void NpyArray::move_axis_last(int axis) {
  std::rotate(shape_.begin() + axis, shape_.begin() + axis + 1, shape_.end());
  std::rotate(strides_.begin() + axis, strides_.begin() + axis + 1, strides_.end());
  is_in_order_ = false;
}

void NpyArray::set_strides(bool fortran_order) {
  strides_.resize(shape_.size());
  size_t stride = 1;
  for (size_t step = 0; step < shape_.size(); ++step) {
    const size_t axis = fortran_order ? step : shape_.size() - 1 - step;
    strides_[axis] = stride;
    stride *= shape_[axis];
  }
  is_in_order_ = !fortran_order;
}

std::string_view NpyArray::item(size_t index) const {
  size_t stored = is_in_order_ ? index : 0;
  for (size_t axis = shape_.size(); !is_in_order_ && axis-- > 0; index /= shape_[axis])
    stored += index % shape_[axis] * strides_[axis];
  return {contents_.data() + data_start_ + stored * item_bytes_, static_cast<size_t>(item_bytes_)};
}

std::string NpyArray::text(size_t index) const {
  const std::string_view bytes = item(index);
  if (kind_ == 'S') return std::string(bytes.substr(0, bytes.find('\0')));
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 4) {
    const uint64_t letter = unsigned_from(bytes.substr(at, 4), big_endian_);
    std::array<utf8proc_uint8_t, 4> encoded{};
    if (letter == 0) break;
    const auto count = utf8proc_encode_char(static_cast<utf8proc_int32_t>(letter), encoded.data());
    text.append(encoded.begin(), encoded.begin() + count);
  }
  return text;
}

double NpyArray::at(size_t index) const {
  const uint64_t bits = unsigned_from(item(index), big_endian_);
  if (kind_ == 'i') {
    const int unused_bits = 64 - 8 * item_bytes_;
    return static_cast<double>(static_cast<int64_t>(bits << unused_bits) >> unused_bits);
  }
  if (kind_ != 'f') return static_cast<double>(bits);
  if (item_bytes_ == 2) return half_to_float(static_cast<uint16_t>(bits));
  return item_bytes_ == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

void NpyArray::fail(const std::string& cause) const {
  throw InputError(place_, cause, "Copy the file again, or write it with numpy.save.");
}

}  // namespace motesmith
