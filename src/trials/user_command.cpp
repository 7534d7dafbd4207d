#include "trials/user_command.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "study/record_json.h"
#include "trials/command_output.h"
#include "trials/ranking.h"

namespace motesmith {
namespace {

CommandOutput run_on(Command command, const nlohmann::json& input) {
  command.input = text_of(input) + "\n";
  // Only the last line counts. This holds it and any blank ones after it, or shows that it is too long.
  command.kept_bytes = 2 * kLongestResultBytes;
  const ProcessResult result = run_process(command);
  if (result.end == ProcessResult::End::not_started)
    throw InputError(command.argv[0], result.describe(), "Check its path, and that it may be run.");
  if (result.succeeded()) return parse_command_output(result.output);
  const std::string complaint = quoted_last_line(result.errors);
  return {.fault = "it " + result.describe() + (complaint.empty() ? "" : ": " + complaint)};
}

// If the score is the only aim and the command printed one number, that number is the score, whatever its
// name.
void use_lone_number_as_score(const Goal& goal, Measures& measures) {
  Measures free = measures;
  std::erase_if(free, [&](const auto& entry) {
    return entry.first.starts_with(kConstraintPrefix) ||
           std::ranges::count(goal.aims, entry.first, &Aim::name) > 0;
  });
  if (!goal.is_score_alone() || measures.contains(kScore) || free.size() != 1) return;
  measures.erase(free.begin()->first);
  measures[kScore] = free.begin()->second;
}

// A message about the first aim that has no number, or nothing if all have one.
std::string missing_aim(const Goal& goal, const Measures& measures) {
  for (const Aim& aim : goal.aims) {
    if ((aim.weight == 0 && !aim.limit) || measures.contains(aim.name)) continue;
    return fmt::format("it gave no finite number for \"{}\"; [objective.aims] names what it must print",
                       aim.name);
  }
  return "";
}

}  // namespace

Trial run_command_trial(Command command, const Goal& goal, const Point& point) {
  return trial_from_output(run_on(std::move(command), json_of(point)), goal, point);
}

Trial trial_from_output(CommandOutput printed, const Goal& goal, const Point& point) {
  if (printed.is_all_numbers) use_lone_number_as_score(goal, printed.measures);
  Trial trial{.params = point, .measures = printed.measures, .curves = printed.curves};
  trial.detail = printed.fault.empty() ? missing_aim(goal, printed.measures) : printed.fault;
  if (trial.detail.empty()) {
    trial.state = TrialState::complete;
    const auto first_aim = std::ranges::find_if(goal.aims, [](const Aim& aim) { return aim.weight > 0; });
    trial.score = trial.measures.at(trial.measures.contains(kScore) ? kScore : first_aim->name);
  }
  apply_limits(goal, trial);
  return trial;
}

std::optional<Trial> refusal_by(Command command, const Goal& goal, const Point& point) {
  const std::string program = command.argv[0];
  const CommandOutput printed = run_on(std::move(command), json_of(point));
  if (!printed.fault.empty()) throw InputError(program, printed.fault, "Correct search.check.");
  Trial trial{.params = point, .measures = printed.measures};
  apply_limits(goal, trial);
  if (trial.usage.empty())
    throw InputError(program, "it printed nothing that is limited",
                     "Print \"constraints\", or an aim that has a limit.");
  return trial.state == TrialState::infeasible ? std::optional(trial) : std::nullopt;
}

void add_own_measures(Command command, const Goal& goal, Trial& trial) {
  const std::string program = command.argv[0];
  const Costs& costs = trial.costs.value();
  CommandOutput printed = run_on(std::move(command), {{"params", json_of(trial.params)},
                                                      {kScore, trial.score},
                                                      {"ram_bytes", costs.ram_bytes},
                                                      {"flash_bytes", costs.flash_bytes},
                                                      {"cycles", costs.cycles},
                                                      {"stride_cycles", costs.stride_cycles},
                                                      {"cpu_load", costs.cpu_load},
                                                      {"latency_ms", costs.latency_s * 1e3},
                                                      {"energy_uj", costs.energy_uj}});
  printed.measures.erase(kScore);
  trial.measures.merge(printed.measures);
  if (printed.fault.empty()) printed.fault = missing_aim(goal, measures_of(trial));
  if (!printed.fault.empty())
    throw InputError(program, printed.fault,
                     "Correct objective.command; the same search command then resumes.");
}

}  // namespace motesmith
