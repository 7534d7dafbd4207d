#include "data/formats/serial_log.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "data/formats/csv.h"
#include "data/text/column_names.h"
#include "data/text/timestamps.h"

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

// Removes the Arduino IDE's timestamp from the line, and returns it.
double take_arrival_s(std::string_view& line) {
  constexpr std::string_view kArrow = " ->";
  const size_t arrow = line.substr(0, 24).find(kArrow);
  const auto time_s = arrow == std::string::npos ? std::nullopt : parse_timestamp(line.substr(0, arrow));
  if (time_s) line.remove_prefix(arrow + kArrow.size());
  return time_s.value_or(NAN);
}

// The contents of a line such as "aX: 0.51, aY: 0.13".
struct NamedValues {
  std::vector<std::string> names;
  std::string values;  // The values are joined by commas.
};

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

// Removes a unit from the front of the text that follows a value, and returns it in brackets.
std::string take_unit(std::string_view& text) {
  const std::string_view rest = trimmed(text), word = rest.substr(0, rest.find_first_of(" ,;|\t"));
  const std::string_view after = trimmed(rest.substr(word.size()));
  if (known_unit(word).empty() || after.starts_with(':') || after.starts_with('=')) return "";
  text = rest.substr(word.size());
  return " (" + std::string(word) + ")";
}

// Returns nothing if any number in the line lacks a name.
NamedValues named_values(std::string_view line) {
  constexpr std::string_view kDigits = "0123456789";
  NamedValues found;
  for (size_t mark = 0; (mark = line.find_first_of(":=")) != std::string::npos;) {
    const std::string_view before = trimmed(line.substr(0, mark)), after = trimmed(line.substr(mark + 1));
    const size_t start = before.find_last_of(",;|\t") + 1;
    const std::string_view name = trimmed(before.substr(start));
    double value = 0;
    const auto [end, error] = fast_float::from_chars(after.begin(), after.end(), value);
    if (error != std::errc() || before.find_first_of(kDigits) < start || name.empty() ||
        starts_with_digit(name) || name[0] == '-')
      return {};
    found.values.append(found.names.empty() ? "" : ",").append(after.begin(), end);
    line = {end, after.end()};
    found.names.push_back(std::string(name) + take_unit(line));
  }
  return line.find_first_of(kDigits) == std::string::npos ? found : NamedValues();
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
