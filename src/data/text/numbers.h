#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// Parses a whole cell, with a decimal point or a decimal comma. The result may be NaN or infinite.
std::optional<double> parse_number(std::string_view cell);

// A fast path for the usual cell, which has up to 15 digits and perhaps a sign and a decimal mark. Both
// operands of the division are then exact, so it rounds as a full parser does. Returns NaN for any other
// cell.
[[gnu::always_inline]] inline double parse_short_number(std::string_view cell) {
  static constexpr std::array<double, 16> kTens{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  if (cell.empty() || cell.size() >= kTens.size()) return NAN;
  const size_t sign = cell[0] == '-' ? 1 : 0;
  int64_t digits = 0;
  size_t mark = 0, marks = 0;
  for (size_t at = sign; at < cell.size(); ++at) {
    const auto digit = static_cast<uint8_t>(cell[at] - '0');
    const int64_t is_digit = digit < 10 ? 1 : 0;
    digits += is_digit * (9 * digits + digit);
    mark += (1 - is_digit) * at;
    marks += 1 - is_digit;
  }
  const bool has_mark =
      marks == 1 && mark > sign && mark + 1 < cell.size() && (cell[mark] == '.' || cell[mark] == ',');
  if (sign == cell.size() || (marks > 0 && !has_mark)) return NAN;
  return static_cast<double>(digits) / kTens[has_mark ? cell.size() - mark - 1 : 0] *
         (1.0 - 2.0 * static_cast<double>(sign));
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
