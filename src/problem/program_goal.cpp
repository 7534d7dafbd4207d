#include "problem/program_goal.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "task/goal_table.h"

namespace motesmith {
namespace {

// The limit on each cost that has one. A limit on time implies one on energy, and the other way round.
Measures cost_limits(const ResourceBudget& budget) {
  Measures limits{{"ram", budget.ram_bytes}, {"flash", budget.flash_bytes}};
  const double power_uw = budget.board.power_mw * 1e3;
  if (const auto seconds = budget.latency_s)
    limits.insert({{"latency", *seconds}, {"energy", *seconds * power_uw}});
  if (const auto energy = budget.energy_uj) {
    limits["energy"] = *energy;
    limits.emplace("latency", *energy / power_uw);
  }
  return limits;
}

// The costs' weights are those of Eq. 7 of TinyNS, as its authors' code has them.
Goal default_goal(const Task& task, const Measures& limits) {
  Goal goal{.aims = {{.name = kScore, .maximises = true, .weight = 1, .ideal = 1, .is_on_front = true}}};
  // Constraints get a weight, since the score alone would favour the trial that breaks them most.
  const ConstraintSettings& all = task.constraints;
  const auto weigh = [&](const std::string& name, bool maximises, double weight) {
    goal.aims.push_back({.name = name, .maximises = maximises, .weight = weight, .is_on_front = true});
  };
  for (const RuleConstraint& rule : all.rules) {
    if (is_trained_for(task, rule.name) && !rule.decodes) weigh(rule.measure(), false, 0.5);
  }
  if (all.auc && (all.auc->recall || is_trained_for(task, "auc")))
    weigh(all.auc->recall ? kFprAtRecall : kAuc, !all.auc->recall, 1);
  if (all.unknown == UnknownBy::woods) weigh(kUnlabelledKnown, false, 0.1);
  if (all.attack && is_trained_for(task, "attack")) weigh(kAttackedAccuracy, true, 0.2);
  if (!traits_of(task.search.strategy).weighs_costs) return goal;
  for (const auto& [name, weight] : {std::pair("ram", 0.01), {"flash", 0.01}, {"latency", 0.05}}) {
    if (limits.contains(name))
      goal.aims.push_back({.name = name, .weight = weight, .per = 0, .is_on_front = true});
  }
  return goal;
}

void widen_front(Goal& goal) {
  for (const char* name : {kScore, "ram", "flash", "latency"}) {
    auto aim = std::ranges::find(goal.aims, name, &Aim::name);
    if (aim == goal.aims.end()) aim = goal.aims.insert(aim, {.name = name, .per = 0});
    aim->is_on_front = true;
    if (goal.method == Goal::Method::pareto && aim->weight == 0) aim->weight = 1;
  }
}

}  // namespace

Goal program_goal(const Task& task, const ResourceBudget& budget) {
  const Measures limits = cost_limits(budget);
  Goal goal = task.goal.value_or(default_goal(task, limits));
  const bool has_one_aim = std::ranges::count(goal.aims, true, &Aim::is_on_front) == 1;
  if (has_one_aim) widen_front(goal);
  std::vector<std::string> known{kScore, "ram", "flash", "latency", "energy"};
  if (task.data.has_events())
    known.insert(known.end(), {kEventMetric, kEventRecall, kEventPrecision, kDelay, kFalseAlarmRate});
  std::ranges::copy(task.kind->aims, std::back_inserter(known));
  std::ranges::copy(task.constraints.measures(), std::back_inserter(known));
  for (Aim& aim : goal.aims) {
    const bool is_cost = std::ranges::count(kCostNames, aim.name) > 0, is_limited = limits.contains(aim.name);
    if (std::ranges::count(known, aim.name) == 0 && task.command.empty()) {
      throw InputError(task.aims_place, aim.name + " is not the score or a cost",
                       suggest(aim.name, known) + " A measure of your own needs objective.command.");
    }
    if (is_cost && !is_limited && aim.per == 0 && !has_one_aim && goal.method != Goal::Method::pareto) {
      throw InputError(task.aims_place, aim.name + " has no limit, so its weight has no scale",
                       fmt::format("Set target.{}, or write {{ weight = ..., per = \"...\" }}.", aim.name));
    }
    if (aim.per == 0) aim.per = is_limited ? limits.at(aim.name) : 1;
    if (!aim.reference && is_limited) aim.reference = aim.maximises ? 0 : limits.at(aim.name);
    if (!aim.reference && aim.name == kScore) aim.reference = 0;
  }
  return goal;
}

}  // namespace motesmith
