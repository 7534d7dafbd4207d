#include "recipes/overrides.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "models/backbone.h"
#include "recipes/feature_library.h"

namespace motesmith {
namespace {

bool allows(const Domain& domain, const ParamValue& value) {
  if (const auto* choices = std::get_if<Choices>(&domain))
    return std::ranges::count(choices->values, value) > 0;
  const auto* whole = std::get_if<int64_t>(&value);
  if (const auto* range = std::get_if<IntegerRange>(&domain))
    return whole && *whole >= range->low && *whole <= range->high;
  if (!whole && !std::holds_alternative<double>(value)) return false;
  const double real = whole ? static_cast<double>(*whole) : std::get<double>(value);
  return real >= std::get<RealRange>(domain).low && real <= std::get<RealRange>(domain).high;
}

std::string allowed_text(const Domain& allowed) {
  std::vector<std::string> values;
  for (const ParamValue& value : extremes(allowed)) values.push_back(literal(value));
  if (std::holds_alternative<Choices>(allowed)) return fmt::format("Choose from {}.", join(values));
  return fmt::format("Use {} from {} to {}.",
                     std::holds_alternative<IntegerRange>(allowed) ? "whole numbers" : "numbers", values[0],
                     values[1]);
}

}  // namespace

std::vector<Parameter> with_overrides(const std::vector<Setting>& settings,
                                      const std::map<std::string, Override>& overrides) {
  std::vector<Parameter> parameters;
  std::vector<std::string> names;
  for (const Setting& setting : settings) {
    parameters.push_back(setting.parameter);
    names.push_back(setting.parameter.name);
  }
  for (const auto& [name, given] : overrides) {
    const size_t index = std::ranges::find(names, name) - names.begin();
    if (index == names.size()) {
      // There are hundreds, which few tasks set.
      if (!name.starts_with("model.freeform"))
        std::erase_if(names, [](const std::string& known) { return known.starts_with("model.freeform."); });
      throw InputError(given.place, "there is no such setting for this data", suggest(name, names));
    }
    for (const ParamValue& value : extremes(given.domain)) {
      if (allows(settings[index].allowed, value)) continue;
      throw InputError(given.place, literal(value) + " is not allowed",
                       allowed_text(settings[index].allowed));
    }
    parameters[index].domain = given.domain;
  }
  return parameters;
}

void keep_only(Setting& setting, const Choices& kept, const std::map<std::string, Override>& overrides,
               const std::string& cause, const std::string& remedy) {
  const auto is_dropped = [&](const ParamValue& value) {
    return std::ranges::count(kept.values, value) == 0;
  };
  std::vector<ParamValue>& searched = std::get<Choices>(setting.parameter.domain).values;
  std::vector<ParamValue> allowed = std::get<Choices>(setting.allowed).values;
  std::erase_if(searched, is_dropped);
  const auto given = overrides.find(setting.parameter.name);
  for (const ParamValue& value :
       given == overrides.end() ? std::vector<ParamValue>() : extremes(given->second.domain)) {
    if (is_dropped(value) && std::ranges::count(allowed, value) > 0)
      throw InputError(given->second.place, fmt::format("{} {}", literal(value), cause), remedy);
  }
  std::erase_if(allowed, is_dropped);
  if (searched.empty()) searched = allowed;
}

void keep_differentiable(std::vector<Setting>& settings, const std::map<std::string, Override>& overrides,
                         const std::string& cause, const std::string& remedy) {
  for (Setting& setting : settings) {
    const std::string& name = setting.parameter.name;
    const auto keep = [&](const Choices& kept) { keep_only(setting, kept, overrides, cause, remedy); };
    if (name == "model.backbone") keep(gradient_trained_backbones());
    if (name == "model.input") keep(words({"features", "raw"}));
    if (name == "features.filter") keep(words({"none"}));
    if (is_feature_without_gradient(name)) keep({{false}});
  }
}

}  // namespace motesmith
