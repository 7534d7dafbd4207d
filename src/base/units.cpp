#include "base/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>

#include "base/error.h"

namespace motesmith {
namespace {

struct Unit {
  std::string_view symbol;
  double size;
};

// This is far above any real limit, and small enough to convert to an integer or a clock's duration.
constexpr double kLargest = 4e9;

double parse(std::string_view text, const std::string& place, std::initializer_list<Unit> units,
             std::string_view quantity, std::string_view examples) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string_view symbol(end, text.end());
  while (symbol.starts_with(' ')) symbol.remove_prefix(1);
  const auto* unit = std::ranges::find(units, symbol, &Unit::symbol);
  const std::string remedy = fmt::format("Write a positive number and its unit, such as {}.", examples);
  if (error != std::errc() || unit == units.end() || !(number > 0)) {
    throw InputError(place, fmt::format("\"{}\" is not {}", text, quantity), remedy);
  }
  if (number * unit->size > kLargest)
    throw InputError(place, fmt::format("\"{}\" is too large", text), remedy);
  return number * unit->size;
}

std::string format(double value, std::initializer_list<Unit> ascending) {
  Unit chosen = *ascending.begin();
  for (const Unit& unit : ascending) {
    if (value >= unit.size) chosen = unit;
  }
  const double number = value / chosen.size;
  if (number >= 100) return fmt::format("{:.0f} {}", number, chosen.symbol);
  return fmt::format("{:.3g} {}", number, chosen.symbol);
}

}  // namespace

int64_t parse_bytes(std::string_view text, const std::string& place) {
  constexpr double kKi = 1024, kMi = kKi * kKi;
  const std::initializer_list<Unit> units{{"", 1},     {"B", 1},   {"kB", 1e3},       {"KiB", kKi},
                                          {"KB", kKi}, {"K", kKi}, {"k", kKi},        {"MiB", kMi},
                                          {"MB", kMi}, {"M", kMi}, {"GiB", kMi * kKi}};
  const int64_t bytes = std::llround(parse(text, place, units, "a size", "16KiB or 2048B"));
  if (bytes == 0) {
    throw InputError(place, fmt::format("\"{}\" is less than a byte", text), "Add a unit, as in 0.25KiB.");
  }
  return bytes;
}

double parse_seconds(std::string_view text, const std::string& place) {
  const std::initializer_list<Unit> units{{"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3}, {"s", 1},
                                          {"m", 60},    {"min", 60},  {"h", 3600}};
  return parse(text, place, units, "a duration", "5ms, 30s or 2m");
}

double parse_microjoules(std::string_view text, const std::string& place) {
  return parse(text, place, {{"nJ", 1e-3}, {"uJ", 1}, {"µJ", 1}, {"mJ", 1e3}, {"J", 1e6}}, "an energy",
               "200uJ or 1.5mJ");
}

double parse_milliamps(std::string_view text, const std::string& place) {
  return parse(text, place, {{"nA", 1e-6}, {"uA", 1e-3}, {"µA", 1e-3}, {"mA", 1}, {"A", 1e3}}, "a current",
               "5uA or 1.2mA");
}

double parse_milliamp_hours(std::string_view text, const std::string& place) {
  return parse(text, place, {{"uAh", 1e-3}, {"µAh", 1e-3}, {"mAh", 1}, {"Ah", 1e3}}, "a capacity",
               "220mAh or 2.4Ah");
}

std::string format_bytes(int64_t bytes) {
  return format(static_cast<double>(bytes),
                {{"B", 1}, {"KiB", 1024}, {"MiB", 1024 * 1024}, {"GiB", 1 << 30}});
}

std::string format_seconds(double seconds) {
  return format(seconds, {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}});
}

std::string format_microjoules(double microjoules) {
  return format(microjoules, {{"uJ", 1}, {"mJ", 1e3}, {"J", 1e6}});
}

}  // namespace motesmith
