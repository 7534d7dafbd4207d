#include "data/serial_log.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "data/csv.h"
#include "data/timestamps.h"

namespace motesmith {
namespace {

std::vector<std::string_view> first_lines(std::string_view text) {
  constexpr size_t kLines = 64, kBytes = 1 << 16;
  std::vector<std::string_view> lines;
  for (text = text.substr(0, kBytes); !text.empty() && lines.size() < kLines;) {
    if (const std::string_view line = trimmed(take_line(text)); !line.empty()) lines.push_back(line);
  }
  return lines;
}

template <class Rewrite>
void rewrite_lines(std::string& text, const Rewrite& rewrite) {
  std::string rewritten;
  for (std::string_view rest = text; !rest.empty();) rewritten.append(rewrite(take_line(rest))) += '\n';
  text = std::move(rewritten);
}

// The Arduino IDE's stamp, which is taken from the line.
double take_arrival_s(std::string_view& line) {
  constexpr std::string_view kArrow = " ->";
  const size_t arrow = line.substr(0, 24).find(kArrow);
  const auto time_s = arrow == std::string::npos ? std::nullopt : parse_timestamp(line.substr(0, arrow));
  if (time_s) line.remove_prefix(arrow + kArrow.size());
  return time_s.value_or(NAN);
}

// A line such as "aX: 0.51, aY: 0.13".
struct NamedValues {
  std::vector<std::string> names;
  std::string values;  // with commas between them
};

NamedValues named_values(std::string_view line) {
  NamedValues found;
  const auto is_mark = [](char letter) { return letter == ':' || letter == '='; };
  for (const char* mark = nullptr; (mark = std::ranges::find_if(line, is_mark)) != line.end();) {
    const std::string_view before = trimmed({line.begin(), mark}), after = trimmed({mark + 1, line.end()});
    // A unit may lie between a value and the next separator, but no value without a name.
    const size_t separator = before.find_last_of(",;|\t");
    const std::string_view name = trimmed(before.substr(separator + 1));
    const std::string_view between = before.substr(0, separator + 1);
    const size_t unit_end = found.names.empty() ? 0 : between.find_first_of(",;|\t");
    const bool skips_a_value = between.find_first_of("0123456789", unit_end) != std::string::npos;
    double value = 0;
    const auto [end, error] = fast_float::from_chars(after.begin(), after.end(), value);
    if (error != std::errc() || skips_a_value || name.empty() || (name[0] >= '0' && name[0] <= '9'))
      return {};
    found.values.append(found.names.empty() ? "" : ",").append(after.begin(), end);
    found.names.emplace_back(name);
    line = {end, after.end()};
  }
  // Likewise after the last.
  const size_t separator = line.find_first_of(",;|\t");
  return separator == std::string::npos || trimmed(line.substr(separator + 1)).empty() ? found
                                                                                       : NamedValues();
}

}  // namespace

SerialLog strip_serial_log(std::string& text) {
  SerialLog log;
  std::vector<std::string_view> lines = first_lines(text);
  const auto is_stamped = [](std::string_view line) { return !std::isnan(take_arrival_s(line)); };
  if (2 * std::ranges::count_if(lines, is_stamped) > std::ssize(lines)) {
    rewrite_lines(text, [&](std::string_view line) {
      log.arrivals_s.push_back(take_arrival_s(line));
      return line;
    });
    lines = first_lines(text);
  }
  std::map<std::vector<std::string>, size_t> counts;
  for (const std::string_view line : lines) {
    const std::vector<std::string> names = named_values(line).names;
    if (2 * ++counts[names] > lines.size()) log.names = names;
  }
  if (log.names.empty()) return log;
  rewrite_lines(text, [&](std::string_view line) {
    const NamedValues found = named_values(line);
    return found.names == log.names ? found.values : std::string(line);
  });
  return log;
}

}  // namespace motesmith
