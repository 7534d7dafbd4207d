#include "trials/command_output.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/input_limits.h"
#include "trials/ranking.h"

namespace motesmith {
namespace {

using nlohmann::json;

constexpr size_t kLongestQuote = 200;

std::string last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  text.remove_prefix(text.find_last_of("\r\n") + 1);
  return std::string(text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
}

// Python prints these words for numbers that JSON lacks.
std::string with_nulls(std::string_view line) {
  std::string mended;
  bool is_quoted = false;
  while (!line.empty()) {
    if (line[0] == '"') is_quoted = !is_quoted;
    size_t taken = line[0] == '\\' ? 2 : 1;
    std::string_view written = line.substr(0, taken);
    for (const std::string_view word : {"NaN", "-Infinity", "Infinity"}) {
      if (is_quoted || !line.starts_with(word)) continue;
      taken = word.size();
      written = "null";
    }
    mended += written;
    line.remove_prefix(std::min(taken, line.size()));
  }
  return mended;
}

void add_numbers(const json& values, std::string_view prefix, CommandOutput& printed) {
  for (const auto& [key, value] : values.items()) {
    const std::string name = std::string(prefix) + key;
    if (value.is_number()) printed.measures[name] = value.get<double>();
    if (value.is_null()) printed.is_all_numbers = false;
    if (!value.is_number() && !prefix.empty()) printed.fault = name + " is not a finite number";
  }
}

// A curve that is not all numbers is left out, since it is only advice.
Curves curves_of(const json& curves) {
  const auto series = [&](const char* name) {
    const json values = curves.value(name, json());
    const bool is_sound =
        values.is_array() && std::all_of(values.begin(), values.end(), std::mem_fn(&json::is_number));
    return is_sound ? values.get<std::vector<double>>() : std::vector<double>();
  };
  const auto number = [&](const char* name) {
    return curves.value(name, json()).is_number() ? std::optional(curves[name].get<double>()) : std::nullopt;
  };
  return {series("training_loss"), series("validation_loss"), number("training_score"),
          number("validation_score")};
}

}  // namespace

std::string quoted_last_line(std::string_view text) { return last_line(text).substr(0, kLongestQuote); }

CommandOutput parse_command_output(std::string_view output) {
  const std::string line = last_line(output);
  char* end = nullptr;
  const double score = std::strtod(line.c_str(), &end);
  if (line.empty()) return {.fault = "it printed nothing"};
  if (end == line.c_str() + line.size())
    return std::isfinite(score) ? CommandOutput{{{kScore, score}}}
                                : CommandOutput{.fault = "it printed " + quoted_last_line(line)};
  if (line.size() > kLongestResultBytes) return {.fault = "its last line is over 4 MiB"};
  if (json_nesting(line) > kMostDocumentNesting) return {.fault = "its last line is nested too deeply"};
  const json object = json::parse(with_nulls(line), nullptr, false);
  if (!object.is_object())
    return {.fault = "its last line is neither a number nor a JSON object: " + quoted_last_line(line)};
  CommandOutput printed;
  add_numbers(object, "", printed);
  const auto part = [&](const char* name) -> const json& {
    static const json kAbsent;
    return object.contains(name) ? object[name] : kAbsent;
  };
  if (part("objectives").is_object()) add_numbers(part("objectives"), "", printed);
  add_numbers(part("constraints"), kConstraintPrefix, printed);
  if (part("curves").is_object()) printed.curves = curves_of(part("curves"));
  return printed;
}

}  // namespace motesmith
