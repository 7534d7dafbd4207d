#include "task/tuning_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "search/axis.h"
#include "task/domain.h"
#include "task/goal_table.h"

namespace motesmith {
namespace {

constexpr size_t kMostParameters = 256;

Parameter parse_parameter(const toml::table& params, const std::string& name) {
  const toml::node& node = *params.get(name);
  Parameter parameter{name, parse_domain(node, "params." + name, true)};
  const toml::node* when = node.is_table() ? node.as_table()->get("when") : nullptr;
  if (!when) return parameter;
  const std::string place = fmt::format("{}: params.{}.when", place_of(*when), name);
  if (!when->is_table()) throw InputError(place, "not a table", R"(Write when = { kernel = "poly" }.)");
  for (const auto& [key, values] : *when->as_table()) {
    const std::string owner(key.str());
    if (!params.contains(owner))
      throw InputError(place, "there is no " + owner, suggest(owner, keys_of(params)));
    if (values.is_table())
      throw InputError(place, "a range is no condition", "Write a value, or a list of them.");
    const Axis axis(parse_domain(*params.get(owner), "params." + owner, true));
    const Domain wanted = parse_domain(values, "params." + name + ".when");
    for (const ParamValue& value : std::get<Choices>(wanted).values) {
      if (!axis.has(value))
        throw InputError(place, fmt::format("{} is never {}", owner, to_string(value)),
                         "Name one of its values.");
      parameter.when[owner].push_back(*axis.nearest(value));
    }
  }
  return parameter;
}

// Each parameter comes after those that it depends on.
std::vector<Parameter> parse_parameters(const TomlTable& top) {
  const toml::node* node = top.find("params");
  const toml::table* params = node ? node->as_table() : nullptr;
  if (!params || params->empty())
    top.fail("params", "there are none",
             "Add a line [params], and under it one such as x = { low = 0.0, high = 1.0 }.");
  if (params->size() > kMostParameters)
    top.fail("params", fmt::format("more than {}", kMostParameters), "Fix some inside the command.");
  if (params->contains("")) top.fail("params", "one has no name", "Give it one.");
  std::vector<Parameter> waiting, ordered;
  for (const std::string& name : keys_of(*params)) waiting.push_back(parse_parameter(*params, name));
  while (!waiting.empty()) {
    const auto ready = std::ranges::find_if(waiting, [&](const Parameter& parameter) {
      return std::ranges::all_of(parameter.when, [&](const auto& condition) {
        return std::ranges::count(ordered, condition.first, &Parameter::name) > 0;
      });
    });
    if (ready == waiting.end()) {
      throw InputError(fmt::format("{}: params.{}", place_of(*params->get(waiting[0].name)), waiting[0].name),
                       "its conditions go round in a circle", "Remove one `when`.");
    }
    ordered.push_back(std::move(*ready));
    waiting.erase(ready);
  }
  return ordered;
}

void parse_screening(const TomlTable& search, const std::vector<std::string>& names, Tuning& tuning) {
  tuning.check = parse_command(search, "check");
  tuning.space.sizes = search.texts("sizes").value_or(std::vector<std::string>());
  for (const std::string& size : tuning.space.sizes) {
    if (std::ranges::count(names, size) == 0)
      search.fail("sizes", "there is no " + size, suggest(size, names));
  }
  const OverLimit way = tuning.search.strategy.over_limit;
  if ((way == OverLimit::repair || way == OverLimit::preserve) && tuning.check.empty()) {
    search.fail("over_limit", "this way must know what fits before a trial",
                "Set search.check to a quick command that prints what is limited.");
  }
  if (way == OverLimit::repair && tuning.space.sizes.empty())
    search.fail("over_limit", "nothing is known to shrink", "List the parameters to lower as search.sizes.");
}

}  // namespace

Tuning load_tuning(const fs::path& file) {
  const toml::table document = parse_toml(read_toml_text(file), file.string());
  check_version(document);
  const TomlTable top(document, "", {"version", "direction", "params", "search", "objective"});
  const TomlTable search = search_table(top, {"trial_time", "check", "sizes"});
  const TomlTable objective = top.table("objective", {"method", "aims"});
  // The fields are set one by one, since g++ 12 destroys a nested initialiser twice if a later one throws.
  Tuning tuning{.folder = file.parent_path()};
  tuning.space.parameters = parse_parameters(top);
  tuning.goal = parse_goal(objective, {parse_direction(top).value_or(false), false});
  tuning.search = parse_search(search, tuning.folder);
  if (const Aim& score = tuning.goal.aims[0]; score.maximises && score.weight == 0 && !score.limit) {
    top.fail("direction", "this is the score's, and the score is not an aim",
             R"(Remove it, and write { direction = "maximize" } for each aim that is maximised.)");
  }
  for (Aim& aim : tuning.goal.aims) aim.per = aim.per > 0 ? aim.per : 1;
  if (tuning.goal.method == Goal::Method::pareto &&
      std::ranges::count(tuning.goal.aims, true, &Aim::is_on_front) < 2)
    objective.fail("method", "a front needs two aims",
                   "Give each a weight in [objective.aims], such as score = 1.");
  tuning.trial_time_s = search.seconds("trial_time").value_or(tuning.trial_time_s);
  parse_screening(search, keys_of(*top.find("params")->as_table()), tuning);
  check_starts(tuning.search, tuning.space);
  return tuning;
}

}  // namespace motesmith
