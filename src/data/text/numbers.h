#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// Parses a whole cell, with a decimal point or a decimal comma. The result may be NaN or infinite.
std::optional<double> parse_number(std::string_view cell);

// A fast path for the usual cell, which has perhaps a sign, and then up to eight digits, or seven and a
// decimal mark. They are handled as one word, since a loop over so few is mispredicted at its end. Both
// operands of the division are exact, so it rounds as a full parser does. Returns NaN for any other cell.
[[gnu::always_inline]] inline double parse_short_number(std::string_view cell) {
  static constexpr std::array<double, 16> kSignedTens{1,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      -1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7};
  constexpr uint64_t kEachByte = 0x0101010101010101;
  if (cell.empty() || std::endian::native != std::endian::little) return NAN;
  const size_t sign = cell[0] == '-' ? 1 : 0, size = cell.size() - sign;
  if (size == 0 || size > 8) return NAN;
  const char* text = cell.data() + sign;
  const auto part = [&](size_t at, auto bytes) {
    std::memcpy(&bytes, text + at, sizeof bytes);
    return uint64_t{bytes} << 8 * at;
  };
  const uint64_t letters = size >= 4
                               ? part(0, uint32_t{}) | part(size - 4, uint32_t{})
                               : part(0, uint8_t{}) | part(size / 2, uint8_t{}) | part(size - 1, uint8_t{});
  // Each byte becomes a digit's value, behind leading zeros.
  uint64_t digits = (letters ^ kEachByte * '0') << 8 * (8 - size);
  size_t decimals = 0;
  if (const uint64_t others = ((digits + kEachByte * (0x80 - 10)) | digits) & kEachByte * 0x80) {
    decimals = std::countl_zero(others) / 8;
    const char mark = text[size - 1 - decimals];
    if ((others & (others - 1)) != 0 || decimals == 0 || decimals + 1 == size || (mark != '.' && mark != ','))
      return NAN;
    digits = (digits & (0 - (others << 1))) | (digits & ((others >> 7) - 1)) << 8;
  }
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  const auto whole = static_cast<uint32_t>(digits * 10000 + (digits >> 32));
  return whole / kSignedTens[8 * sign + decimals];
}

// A NaN does not fit.
inline bool fits_a_float(double value) { return std::abs(value) <= std::numeric_limits<float>::max(); }

// parse_number reads any point or comma as the decimal mark. This class watches a file's numbers for signs of
// thousands separators, which would make them a thousand times too small.
class ThousandsCheck {
 public:
  struct Doubt {
    int line = 0;
    std::string cell;
  };

  // Points separate thousands only where commas mark decimals, and so semicolons separate cells.
  ThousandsCheck(std::string_view text, int columns, char separator);

  // Returns true once no further number could be ambiguous.
  bool is_settled() const {
    return (point_.is_decimal || !point_.may_occur) && (comma_.is_decimal || !comma_.may_occur);
  }

  void see(std::string_view number, int column, int line);
  // Returns a number that could be read either way, unless the rest of the file shows which is right.
  std::optional<Doubt> doubt() const;

 private:
  struct Mark {
    bool may_occur = true;
    bool is_decimal = false;  // Some number, such as 0,5, allows no other reading.
    std::optional<Doubt> first;
    int column = 0;
  };

  Mark point_, comma_;
  std::vector<char> has_whole_;
  bool points_may_group_;
};

}  // namespace motesmith
