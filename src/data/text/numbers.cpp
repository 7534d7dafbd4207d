#include "data/text/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace motesmith {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Returns true for 1,234 or -12.500, but not for 0,125 or 1234.567.
bool may_group_thousands(std::string_view number, size_t mark) {
  const size_t start = number.find_first_of("0123456789");
  return start < mark && mark - start <= 3 && number[start] != '0' && number.size() - mark == 4 &&
         std::ranges::all_of(number.substr(mark + 1), is_digit);
}

}  // namespace

std::optional<double> parse_number(std::string_view cell) {
  constexpr std::string_view kMinusSign = "−";
  const size_t size_before = cell.size();
  const bool negated = cell.starts_with(kMinusSign);
  if (negated || cell.starts_with('+')) cell.remove_prefix(negated ? kMinusSign.size() : 1);
  // A comma at either end is a separator, as in "1, 2", and no decimal mark.
  if (cell.empty() || cell.starts_with(',') || cell.ends_with(',')) return std::nullopt;
  if (size_before != cell.size() && cell.starts_with('-')) return std::nullopt;
  for (const char mark : {'.', ','}) {
    double value = 0;
    const fast_float::parse_options options(fast_float::general, mark);
    const auto [end, error] = fast_float::from_chars_advanced(cell.begin(), cell.end(), value, options);
    if (error == std::errc() && end == cell.end()) return negated ? -value : value;
  }
  return std::nullopt;
}

ThousandsCheck::ThousandsCheck(std::string_view text, int columns, char separator)
    : has_whole_(columns), points_may_group_(separator == ';') {
  point_.may_occur = text.find('.') != std::string::npos;
  comma_.may_occur = text.find(separator == ',' ? '"' : ',') != std::string::npos;
}

void ThousandsCheck::see(std::string_view number, int column, int line) {
  const auto* found =
      std::ranges::find_if(number, [](char letter) { return letter == '.' || letter == ','; });
  if (found == number.end()) {
    has_whole_[column] = true;
    return;
  }
  Mark& mark = *found == '.' ? point_ : comma_;
  if (mark.is_decimal) return;
  mark.is_decimal = !may_group_thousands(number, found - number.begin());
  if (mark.first) return;
  mark.first = {line, std::string(number)};
  mark.column = column;
}

std::optional<ThousandsCheck::Doubt> ThousandsCheck::doubt() const {
  const auto is_doubtful = [&](const Mark& mark, const Mark& other, bool may_group) {
    if (!mark.first || mark.is_decimal) return false;
    return other.is_decimal || (may_group && has_whole_[mark.column]);
  };
  if (is_doubtful(comma_, point_, true)) return comma_.first;
  if (is_doubtful(point_, comma_, points_may_group_)) return point_.first;
  return std::nullopt;
}

}  // namespace motesmith
