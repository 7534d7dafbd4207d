#include "data/text/timestamps.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "data/formats/csv.h"
#include "data/text/numbers.h"

namespace motesmith {
namespace {

std::optional<int> small_number(std::string_view text) {
  uint16_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional<int>(value) : std::nullopt;
}

// The zone may be empty, Z, UTC, or an offset such as +02:00, -0500 or +02.
std::optional<double> zone_offset_s(std::string_view zone) {
  if (zone.empty() || zone == "Z" || zone == "UTC") return 0;
  std::string digits(zone.substr(1));
  std::erase(digits, ':');
  if (digits.size() == 2) digits += "00";
  const std::optional<int> offset = digits.size() == 4 ? small_number(digits) : std::nullopt;
  if (!offset || (zone[0] != '+' && zone[0] != '-')) return std::nullopt;
  const int hours = *offset / 100, minutes = *offset % 100;
  return (zone[0] == '-' ? -60 : 60) * (60 * hours + minutes);
}

// The time may be followed by AM, PM or a zone.
std::optional<double> time_of_day_s(std::string_view text) {
  const size_t first = text.find(':'), second = text.find(':', first + 1);
  if (second == std::string::npos) return std::nullopt;
  size_t end = std::min(text.find_first_not_of("0123456789.,", second + 1), text.size());
  std::optional<int> hours = small_number(text.substr(0, first));
  const std::optional<int> minutes = small_number(text.substr(first + 1, second - first - 1));
  std::optional<double> seconds = parse_number(text.substr(second + 1, end - second - 1));
  // Some apps put a colon before the milliseconds.
  if (seconds && text.size() >= end + 4 && text[end] == ':') {
    const std::optional<int> milliseconds = small_number(text.substr(end + 1, 3));
    if (!milliseconds) return std::nullopt;
    *seconds += *milliseconds / 1e3;
    end += 4;
  }
  if (!hours || !minutes || !seconds || *minutes > 59 || *seconds >= 61) return std::nullopt;
  std::string_view zone = trimmed(text.substr(end));
  if (const std::string half = lower_case(zone); half == "am" || half == "pm") {
    hours = *hours % 12 + (half == "pm" ? 12 : 0);
    zone = "";
  }
  const std::optional<double> offset_s = zone_offset_s(zone);
  return offset_s ? std::optional(*hours * 3600.0 + *minutes * 60.0 + *seconds - *offset_s) : std::nullopt;
}

// A spreadsheet saves a time with a fraction as 30:00.5. Without one, it could as well be hours and minutes.
std::optional<double> minutes_and_seconds(std::string_view text, size_t colon) {
  const std::optional<int> minutes = small_number(text.substr(0, colon));
  const std::string_view rest = text.substr(colon + 1);
  const std::optional<double> seconds =
      rest.find_first_not_of("0123456789") == 2 && rest[2] == '.' ? parse_number(rest) : std::nullopt;
  return minutes && seconds && *seconds < 60 ? std::optional(*minutes * 60 + *seconds) : std::nullopt;
}

// A month's English name, whole or abbreviated, is returned as a negative number.
std::vector<int> date_fields(std::string_view date) {
  static constexpr std::array kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                                      "jul", "aug", "sep", "oct", "nov", "dec"};
  constexpr std::string_view kMarks = "-/., ";
  std::vector<int> fields;
  for (size_t at = 0; (at = date.find_first_not_of(kMarks, at)) != std::string::npos;) {
    const std::string_view word = date.substr(at, date.find_first_of(kMarks, at) - at);
    const auto* month = std::ranges::find(kMonths, lower_case(word.substr(0, 3)));
    const std::optional<int> number = small_number(word);
    if (!number && month == kMonths.end()) return {};
    fields.push_back(number.value_or(static_cast<int>(kMonths.begin() - month) - 1));
    at += word.size();
  }
  return fields;
}

}  // namespace

std::optional<int> TimestampReader::days_of(std::string_view date) {
  constexpr int kFirstYear = 1000, kLastYear = 9999;
  std::vector<int> fields = date_fields(date);
  if (fields.size() != 3) return std::nullopt;
  if (fields[0] >= kFirstYear) {
    std::swap(fields[0], fields[2]);
  } else if (fields[0] < 0) {
    std::swap(fields[0], fields[1]);
  } else if (fields[1] > 0) {
    // No convention puts the month first in a date with dots.
    if (order_ == DateOrder::unstated && (fields[0] > 12 || date.find('.') != std::string::npos))
      order_ = DateOrder::day_first;
    if (order_ == DateOrder::unstated && fields[1] > 12) order_ = DateOrder::month_first;
    has_guessed_ |= order_ == DateOrder::unstated && fields[0] != fields[1];
    if (order_ == DateOrder::month_first) std::swap(fields[0], fields[1]);
  }
  const int day = fields[0], month = std::abs(fields[1]), year = fields[2];
  if (day < 1 || day > 31 || month > 12 || year < kFirstYear || year > kLastYear) return std::nullopt;
  const std::chrono::year_month_day found = std::chrono::year(year) / month / day;
  if (!found.ok()) return std::nullopt;
  return static_cast<int>(std::chrono::sys_days(found).time_since_epoch().count());
}

std::optional<long double> TimestampReader::read(std::string_view cell) {
  const size_t colon = cell.find(':');
  if (colon == std::string::npos || colon == 0) return std::nullopt;
  if (cell.find(':', colon + 1) == std::string::npos) return minutes_and_seconds(cell, colon);
  const size_t hours = cell.find_last_not_of("0123456789", colon - 1) + 1;
  const std::optional<double> time_s = time_of_day_s(cell.substr(hours));
  if (!time_s || hours == 0) return time_s;
  if (std::string_view("T _").find(cell[hours - 1]) == std::string::npos) return std::nullopt;
  if (const std::string_view date = cell.substr(0, hours - 1); date != date_) {
    has_many_dates_ |= !date_.empty();
    date_ = date;
    days_ = days_of(date);
  }
  return days_ ? std::optional(86400.0L * *days_ + *time_s) : std::nullopt;
}

void TimestampReader::check_guess(const std::string& place) const {
  if (!guess_matters()) return;
  throw InputError(place, "the dates could have the day or the month first",
                   R"(Set data.date_order to "day_first" or "month_first".)");
}

std::optional<double> parse_timestamp(std::string_view cell) {
  TimestampReader reader;
  const std::optional<long double> time_s = reader.read(cell);
  return time_s && !reader.has_guessed() ? std::optional(static_cast<double>(*time_s)) : std::nullopt;
}

}  // namespace motesmith
