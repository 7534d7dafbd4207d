#include "problem/param_changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "compile/params.h"
#include "rules/params.h"

namespace motesmith {
namespace {

[[noreturn]] void refuse_param(const std::string& place, const std::string& name,
                               const std::vector<ProgramParam>& params, const std::string& text) {
  const rules::Script script = rules::parse({"best.rules", text});
  const rules::Statement* statement = script.find(name);
  if (statement && rules::read_by_network(script).contains(name)) {
    throw InputError(
        place, fmt::format("a feature or a layer reads {}, so the network was trained for its value", name),
        "Change it in the task's rules, and search again.");
  }
  constexpr const char* kRemedy = "Change it in the task's rules, and run `motesmith retune`.";
  if (statement && statement->kind != rules::Statement::Kind::param)
    throw InputError(place, name + " is a rule, and not a param", kRemedy);
  if (statement) {
    throw InputError(
        place,
        fmt::format("the program does not keep {} as a value: it shapes the program's steps, no output "
                    "reads it, or an earlier release stored the study",
                    name),
        kRemedy);
  }
  std::vector<std::string> names(params.size());
  std::ranges::transform(params, names.begin(), &ProgramParam::name);
  throw InputError(place, fmt::format("the program has no param \"{}\"", name),
                   names.empty() ? "It has none. Declare one in the task's rules, and run `motesmith "
                                   "retune`. If an earlier release stored the study, search again."
                                 : suggest(name, names));
}

float param_value(const std::string& place, const ProgramParam& param, const std::string& text) {
  double value = 0;
  if (param.unit == ProgramParam::Unit::seconds) {
    value = parse_seconds(text, place);
  } else {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
      throw InputError(place, fmt::format("\"{}\" is not a number", text),
                       fmt::format("Write it with no unit, as in {}={:g}.", param.name, param.value));
  }
  const bool is_count = param.unit == ProgramParam::Unit::count;
  // The bounds are compared with the float, as the device compares them.
  const auto rounded = static_cast<float>(std::clamp(value, -1e30, 1e30));
  if (rounded >= param.least && rounded <= param.most && (!is_count || value == std::floor(value)))
    return rounded;
  throw InputError(place, fmt::format("{} cannot be {}", param.name, text),
                   fmt::format("Give a {} from {:g} to {:g}.", is_count ? "whole number" : "value",
                               param.least, param.most));
}

}  // namespace

Program with_param_changes(Program program, const std::vector<std::string>& changes,
                           const std::string& rules) {
  const std::vector<ProgramParam> params = params_in(program);
  std::set<std::string> changed;
  for (const std::string& change : changes) {
    const std::string place = "--set " + printable(change);
    const size_t equals = change.find('=');
    if (equals == std::string::npos || equals == 0)
      throw InputError(place, "it needs a name and a value",
                       "Write NAME=VALUE, as in threshold=0.9 or rest=5s.");
    std::string name = change.substr(0, equals);
    // A trial's `params` have the name with this prefix.
    if (name.starts_with(rules::kParamPrefix)) name.erase(0, name.find('.') + 1);
    const auto found = std::ranges::find(params, name, &ProgramParam::name);
    if (found == params.end()) refuse_param(place, name, params, rules);
    if (!changed.insert(name).second) throw InputError(place, name + " is set twice", "Keep one value.");
    ProgramParam param = *found;
    param.value = param_value(place, param, change.substr(equals + 1));
    program = with_param(std::move(program), name, param);
  }
  return program;
}

}  // namespace motesmith
