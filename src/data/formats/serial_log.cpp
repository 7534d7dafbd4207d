#include "data/formats/serial_log.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "data/formats/csv.h"
#include "data/text/column_names.h"
#include "data/text/numbers.h"
#include "data/text/timestamps.h"

namespace motesmith {
namespace {

std::vector<std::string_view> first_lines(std::string_view text, size_t count) {
  constexpr size_t kBytes = 1 << 16;
  std::vector<std::string_view> lines;
  for (text = text.substr(0, kBytes); !text.empty() && lines.size() < count;) {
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

// Looks only near the start, so that an ordinary file costs little.
bool has_early(std::string_view text, std::string_view sign) {
  return text.substr(0, 1 << 14).find(sign) != std::string::npos;
}

// Removes the sequences that colour a terminal's text.
void remove_colours(std::string& text) {
  std::string plain;
  size_t at = 0;
  for (size_t escape = 0; (escape = text.find("\x1B[", at)) != std::string::npos;) {
    plain.append(text, at, escape - at);
    at = std::min(text.find_first_not_of("0123456789;", escape + 2), text.size());
    at += at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
  }
  text = plain.append(text, at);
}

// What a monitor or a logging library puts before a line.
struct Prefix {
  bool is_there = false;
  double time_s = NAN;
  std::string module;
};

bool take_start(std::string_view& line, std::string_view start) {
  const bool is_there = line.starts_with(start);
  if (is_there) line.remove_prefix(start.size());
  return is_there;
}

// Removes the text up to and including `end`, and returns what came before that.
std::optional<std::string_view> take_until(std::string_view& line, std::string_view end) {
  constexpr size_t kLongestField = 40;
  const size_t at = line.substr(0, kLongestField).find(end);
  if (at == std::string::npos) return std::nullopt;
  return std::exchange(line, line.substr(at + end.size())).substr(0, at);
}

// The Arduino IDE writes "09:30:00.250 -> ".
Prefix take_monitor_prefix(std::string_view& line) {
  const std::optional<double> time_s = parse_timestamp(take_until(line, " ->").value_or(""));
  return {time_s.has_value(), time_s.value_or(NAN)};
}

// ESP-IDF writes "I (1234) imu: ", with milliseconds or a time of day.
Prefix take_esp_prefix(std::string_view& line) {
  const std::string level(line.substr(0, 1));
  line.remove_prefix(level.size());
  if (level.find_first_of("EWIDV") != 0 || !take_start(line, " (")) return {};
  const std::string_view stamp = take_until(line, ") ").value_or("");
  const double time_s = parse_timestamp(stamp).value_or(parse_number(stamp).value_or(NAN) / 1e3);
  const auto module = take_until(line, ":");
  return {module && std::isfinite(time_s), time_s, std::string(module.value_or(""))};
}

// Zephyr writes "[00:00:01.234,567] <inf> imu: ", and Nordic's older library only "<info> app: ".
Prefix take_zephyr_prefix(std::string_view& line) {
  double time_s = NAN;
  if (take_start(line, "[")) {
    std::string stamp(take_until(line, "] ").value_or(""));
    std::erase(stamp, ',');
    time_s = parse_timestamp(stamp).value_or(NAN);
  }
  const auto module = take_start(line, "<") && take_until(line, "> ") ? take_until(line, ":") : std::nullopt;
  return {module.has_value(), time_s, std::string(module.value_or(""))};
}

// If most lines have this kind of prefix, removes it. A library's lines from other modules become blank, and
// so do the lines that it did not write. But a module that writes about as often may be another sensor, so
// its lines stay, and are reported as bad rows. Returns each line's time, or nothing if there are none.
std::vector<double> strip_prefixes(std::string& text, Prefix (*take)(std::string_view&)) {
  // A board may print a long banner as it starts.
  constexpr size_t kLines = 256;
  const std::vector<std::string_view> lines = first_lines(text, kLines);
  std::map<std::string, size_t> modules;
  size_t count = 0;
  for (std::string_view line : lines) {
    const Prefix prefix = take(line);
    count += prefix.is_there;
    modules[prefix.module] += prefix.is_there;
  }
  if (2 * count <= lines.size()) return {};
  const std::string module =
      std::ranges::max_element(modules, {}, [](const auto& entry) { return entry.second; })->first;
  std::vector<double> times_s;
  rewrite_lines(text, [&](std::string_view whole) {
    std::string_view line = whole;
    const Prefix prefix = take(line);
    times_s.push_back(prefix.is_there ? prefix.time_s : NAN);
    if (prefix.is_there && prefix.module == module) return line;
    if (prefix.is_there) return 3 * modules[prefix.module] > modules[module] ? whole : "";
    return module.empty() ? whole : "";
  });
  if (std::ranges::all_of(times_s, [](double time_s) { return std::isnan(time_s); })) times_s.clear();
  return times_s;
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
  if (has_early(text, "\x1B[")) remove_colours(text);
  // The device's own times are better than those at which its lines arrived.
  for (const auto& [sign, take] :
       {std::pair{" ->", &take_monitor_prefix}, {") ", &take_esp_prefix}, {"> ", &take_zephyr_prefix}}) {
    if (!has_early(text, sign)) continue;
    if (std::vector<double> times_s = strip_prefixes(text, take); !times_s.empty())
      log.arrivals_s = std::move(times_s);
  }
  const std::vector<std::string_view> lines = first_lines(text, 64);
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
