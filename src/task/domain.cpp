#include "task/domain.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace motesmith {
namespace {

constexpr size_t kMostChoices = 1000;

[[noreturn]] void fail(const toml::node& node, const std::string& name, const std::string& cause,
                       const std::string& remedy) {
  throw InputError(place_of(node) + ": " + name, cause, remedy);
}

Choices parse_choices(const toml::node& node, const std::string& name) {
  const toml::array* list = node.as_array();
  if (!list || list->empty()) fail(node, name, "no choices", "Write a list of one or more, such as [8, 16].");
  if (list->size() > kMostChoices) fail(node, name, "more than 1,000 choices", "Use a range, or fewer.");
  Choices choices;
  for (const toml::node& item : *list) {
    ParamValue value = parse_value(item, name);
    if (std::ranges::count(choices.values, value) == 0) choices.values.push_back(std::move(value));
  }
  return choices;
}

double parse_bound(const TomlTable& range, std::string_view key) {
  if (!range.find(key)) range.fail(key, "missing", "Write a range as { low = 1, high = 8 }.");
  const double bound = *range.number(key);
  // Beyond this, doubles do not hold every integer.
  if (std::abs(bound) > 1e15) range.fail(key, "too large", "Use -1e15 to 1e15.");
  return bound;
}

Domain parse_range(const TomlTable& range) {
  const double low = parse_bound(range, "low"), high = parse_bound(range, "high");
  const bool log = range.flag("log").value_or(false);
  if (low > high) range.fail("low", "above high", "Swap the two.");
  if (log && low <= 0) {
    range.fail("low", "a logarithmic range must start above 0", "Raise it, or remove log.");
  }
  if (range.find("low")->is_integer() && range.find("high")->is_integer()) {
    return IntegerRange{static_cast<int64_t>(low), static_cast<int64_t>(high), log};
  }
  return RealRange{low, high, log};
}

}  // namespace

std::vector<ParamValue> extremes(const Domain& domain) {
  if (const auto* range = std::get_if<IntegerRange>(&domain)) return {range->low, range->high};
  if (const auto* range = std::get_if<RealRange>(&domain)) return {range->low, range->high};
  return std::get<Choices>(domain).values;
}

std::string literal(const ParamValue& value) {
  return std::holds_alternative<std::string>(value) ? '"' + to_string(value) + '"' : to_string(value);
}

std::string to_string(const Domain& domain) {
  std::vector<std::string> values;
  for (const ParamValue& value : extremes(domain)) values.push_back(literal(value));
  if (std::holds_alternative<Choices>(domain)) return fmt::format("{{ choices = [{}] }}", join(values));
  const auto* whole = std::get_if<IntegerRange>(&domain);
  const bool log = whole ? whole->log : std::get<RealRange>(domain).log;
  return fmt::format("{{ low = {}, high = {}{} }}", values[0], values[1], log ? ", log = true" : "");
}

ParamValue parse_value(const toml::node& node, const std::string& name) {
  if (node.is_boolean()) return node.as_boolean()->get();
  if (node.is_integer()) return node.as_integer()->get();
  if (node.is_string()) return node.as_string()->get();
  if (node.is_floating_point() && std::isfinite(node.as_floating_point()->get())) {
    return node.as_floating_point()->get();
  }
  fail(node, name, "not a value that a parameter can have",
       "Write a finite number, true, false, or text in quotes.");
}

Domain parse_domain(const toml::node& node, const std::string& name, bool may_have_condition) {
  if (node.is_array()) return parse_choices(node, name);
  if (!node.is_table()) return Choices{{parse_value(node, name)}};
  std::vector<std::string> keys{"low", "high", "log", "choices"};
  if (may_have_condition) keys.emplace_back("when");
  const TomlTable table(*node.as_table(), name, keys);
  const toml::node* choices = table.find("choices");
  if (!choices) return parse_range(table);
  if (table.find("low") || table.find("high") || table.find("log")) {
    table.fail("choices", "given with a range", "Keep either choices, or low and high.");
  }
  return parse_choices(*choices, name);
}

}  // namespace motesmith
