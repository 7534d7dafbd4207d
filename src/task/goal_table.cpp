#include "task/goal_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"

namespace motesmith {
namespace {

// The time to compute a hypervolume grows steeply with the number of aims.
constexpr int kMostWeighted = 6;

std::optional<double> cost_amount(const TomlTable& table, std::string_view key, const std::string& cost) {
  if (!table.find(key)) return std::nullopt;
  if (cost == "latency") return table.seconds(key);
  if (cost == "energy") return parse_microjoules(*table.text(key), table.place(key));
  return static_cast<double>(*table.bytes(key));
}

Aim parse_aim(const TomlTable& aims, const std::string& name, const GoalRules& rules, Goal::Method method) {
  Aim aim{.name = name,
          .maximises = name == kScore ? rules.score_maximises : std::ranges::count(rules.maximised, name) > 0,
          .per = 0};
  if (name == kScore && rules.has_costs) aim.ideal = 1;
  if (!aims.find(name)) return aim;
  if (!aims.find(name)->is_table()) {
    aim.weight = *aims.positive(name);
    return aim;
  }
  const TomlTable table = aims.table(name, {"weight", "per", "limit", "ideal", "reference", "direction"});
  const bool is_cost = rules.has_costs && std::ranges::count(kCostNames, name) > 0;
  if (is_cost && table.find("limit"))
    table.fail("limit", "a cost's limit is the target's", fmt::format("Set target.{} instead.", name));
  if (name == kScore && table.find("direction"))
    table.fail("direction", "the score's direction is not set here", "Remove it.");
  aim.maximises = parse_direction(table).value_or(aim.maximises);
  const auto amount = [&](const char* key) {
    return is_cost ? cost_amount(table, key, name) : table.number(key);
  };
  aim.limit = amount("limit");
  aim.weight = table.positive("weight").value_or(aim.limit ? 0 : 1);
  aim.per = (is_cost ? amount("per") : table.positive("per")).value_or(0);
  aim.reference = table.find("reference") ? amount("reference") : aim.limit;
  aim.ideal = amount("ideal").value_or(aim.ideal);
  if (table.find("ideal") && method != Goal::Method::ideal)
    table.fail("ideal", "this is only for method = \"ideal\"", "Set that, or remove this.");
  return aim;
}

}  // namespace

std::optional<bool> parse_direction(const TomlTable& table) {
  const auto direction = table.one_of("direction", {"minimize", "maximize", "minimise", "maximise"});
  return direction ? std::optional(direction->starts_with("max")) : std::nullopt;
}

Goal parse_goal(const TomlTable& objective, const GoalRules& rules) {
  const std::optional<std::string> method = objective.one_of("method", {"weights", "ideal", "pareto"});
  Goal goal{method == "ideal"    ? Goal::Method::ideal
            : method == "pareto" ? Goal::Method::pareto
                                 : Goal::Method::weights};
  const toml::node* node = objective.find("aims");
  std::vector<std::string> names =
      node && node->is_table() ? keys_of(*node->as_table()) : std::vector<std::string>();
  const TomlTable aims = objective.table("aims", names);
  // In the file's order, since a front is ranked by its first aim.
  std::erase(names, kScore);
  std::ranges::stable_sort(names, {},
                           [&](const std::string& name) { return aims.find(name)->source().begin.line; });
  names.insert(names.begin(), kScore);
  for (const std::string& name : names) goal.aims.push_back(parse_aim(aims, name, rules, goal.method));

  const auto weighted = std::ranges::count_if(goal.aims, [](const Aim& aim) { return aim.weight > 0; });
  if (weighted > kMostWeighted)
    objective.fail("aims", fmt::format("more than {} have a weight", kMostWeighted),
                   "Make some of them limits.");
  if (weighted == 0) goal.aims[0].weight = 1;
  for (Aim& aim : goal.aims) aim.is_on_front = aim.weight > 0;
  return goal;
}

}  // namespace motesmith
