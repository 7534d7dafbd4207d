#include "data/text/column_names.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

size_t unit_start(std::string_view name) {
  const size_t open =
      name.ends_with(')') || name.ends_with(']') ? name.find_last_of("([") : std::string::npos;
  return open == std::string::npos || known_unit(name.substr(open)).empty() ? name.size() : open;
}

std::string bare_name(std::string_view name) {
  std::string bare = folded(name.substr(0, unit_start(name)));
  std::erase_if(bare, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return bare;
}

}  // namespace

double seconds_in(std::string_view unit) {
  static const std::map<std::string_view, double> units{
      {"s", 1},       {"sec", 1},           {"seconds", 1},         {"ms", 1e-3},
      {"msec", 1e-3}, {"millis", 1e-3},     {"milliseconds", 1e-3}, {"us", 1e-6},
      {"µs", 1e-6},   {"usec", 1e-6},       {"micros", 1e-6},       {"microseconds", 1e-6},
      {"ns", 1e-9},   {"nanoseconds", 1e-9}};
  return units.contains(unit) ? units.at(unit) : 0;
}

ColumnName parse_column_name(std::string_view name) {
  std::vector<std::string> words(1);
  for (const char letter : lower_case(name)) {
    if (std::string_view(" \n_-/()[]").find(letter) == std::string_view::npos) {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  if (words[0] == "sampletimefine") return {words[0], 1e-6};  // Movella's clock counts microseconds.
  const double unit_s = seconds_in(words.back());
  if (unit_s == 0) return {join(words, "_"), seconds_in(words.front())};
  if (words.size() > 1) words.pop_back();
  return {join(words, "_"), unit_s};
}

std::string known_unit(std::string_view text) {
  static const std::set<std::string> units{
      "g",   "mg",  "m/s2",  "m/s",    "cm/s2", "deg/s", "rad/s", "mdps", "rpm",  "deg", "rad", "ut",
      "nt",  "mt",  "gauss", "mgauss", "pa",    "hpa",   "kpa",   "bar",  "mbar", "psi", "v",   "mv",
      "uv",  "a",   "ma",    "ua",     "w",     "mw",    "m",     "cm",   "mm",   "hz",  "lx",  "db",
      "ppm", "ppb", "%",     "°c",     "°f",    "k",     "n",     "nm",   "kg",   "bpm", "lsb", "counts"};
  static const std::map<std::string, std::string> spellings{
      {"m/s/s", "m/s2"}, {"ms-2", "m/s2"}, {"dps", "deg/s"}, {"°/s", "deg/s"}, {"°", "deg"}, {"μt", "ut"},
      {"μv", "uv"},      {"μa", "ua"},     {"c", "°c"},      {"degc", "°c"},   {"lux", "lx"}};
  std::string unit = folded(text);
  std::erase_if(unit,
                [](char letter) { return std::string_view(" ^()[]").find(letter) != std::string::npos; });
  return spellings.contains(unit) ? spellings.at(unit) : units.contains(unit) ? unit : "";
}

std::string unit_in(std::string_view name) { return known_unit(name.substr(unit_start(name))); }

std::optional<int> find_name(const std::vector<std::string>& names, const std::string& wanted) {
  const auto same = std::ranges::find(names, lower_case(wanted), lower_case);
  if (same != names.end()) return static_cast<int>(same - names.begin());
  const std::string bare = bare_name(wanted);
  if (std::ranges::count(names, bare, bare_name) != 1) return std::nullopt;
  return static_cast<int>(std::ranges::find(names, bare, bare_name) - names.begin());
}

}  // namespace motesmith
