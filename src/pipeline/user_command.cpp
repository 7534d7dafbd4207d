#include "pipeline/user_command.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "pipeline/ranking.h"
#include "study/record_json.h"

namespace motesmith {
namespace {

using nlohmann::json;

constexpr size_t kLongestQuote = 200;

// What a command printed, or why that is no result.
struct Printed {
  Measures measures;
  Curves curves;
  std::string fault;
  bool is_all_numbers = true;  // no name had a NaN
};

std::string last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  text.remove_prefix(text.find_last_of("\r\n") + 1);
  return std::string(text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
}

// Python prints these words for numbers that JSON lacks.
std::string with_nulls(std::string line) {
  bool is_quoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') is_quoted = !is_quoted;
    if (line[at] == '\\') ++at;
    for (const std::string_view word : {"NaN", "-Infinity", "Infinity"}) {
      if (!is_quoted && at < line.size() && line.compare(at, word.size(), word) == 0)
        line.replace(at, word.size(), "null");
    }
  }
  return line;
}

void add_numbers(const json& values, std::string_view prefix, Printed& printed) {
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
    return curves.value(name, json()).is_number() ? curves[name].get<std::optional<double>>() : std::nullopt;
  };
  return {series("training_loss"), series("validation_loss"), number("training_score"),
          number("validation_score")};
}

Printed parse_output(const std::string& line) {
  char* end = nullptr;
  const double score = std::strtod(line.c_str(), &end);
  if (line.empty()) return {.fault = "it printed nothing"};
  if (end == line.c_str() + line.size())
    return std::isfinite(score) ? Printed{{{kScore, score}}}
                                : Printed{.fault = "it printed " + line.substr(0, kLongestQuote)};
  const json object = json::parse(with_nulls(line), nullptr, false);
  if (!object.is_object())
    return {.fault = "its last line is neither a number nor a JSON object: " + line.substr(0, kLongestQuote)};
  Printed printed;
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

Printed run_on(Command command, const json& input) {
  command.input = text_of(input) + "\n";
  const ProcessResult result = run_process(command);
  if (result.end == ProcessResult::End::not_started)
    throw InputError(command.argv[0], result.describe(), "Check its path, and that it may be run.");
  if (result.succeeded()) return parse_output(last_line(result.output));
  const std::string complaint = last_line(result.errors).substr(0, kLongestQuote);
  return {.fault = "it " + result.describe() + (complaint.empty() ? "" : ": " + complaint)};
}

// Where the score is the only aim, a lone number is that, whatever its name.
void adopt_lone_number(const Goal& goal, Measures& measures) {
  Measures free = measures;
  std::erase_if(free, [&](const auto& entry) {
    return entry.first.starts_with(kConstraintPrefix) ||
           std::ranges::count(goal.aims, entry.first, &Aim::name) > 0;
  });
  if (!goal.is_score_alone() || measures.contains(kScore) || free.size() != 1) return;
  measures.erase(free.begin()->first);
  measures[kScore] = free.begin()->second;
}

// Empty if there is none.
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
  Printed printed = run_on(std::move(command), json_of(point));
  if (printed.is_all_numbers) adopt_lone_number(goal, printed.measures);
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
  const Printed printed = run_on(std::move(command), json_of(point));
  if (!printed.fault.empty()) throw InputError(program, printed.fault, "Mend search.check.");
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
  Printed printed = run_on(std::move(command), {{"params", json_of(trial.params)},
                                                {kScore, trial.score},
                                                {"ram_bytes", costs.ram_bytes},
                                                {"flash_bytes", costs.flash_bytes},
                                                {"cycles", costs.cycles},
                                                {"latency_ms", costs.latency_s * 1e3},
                                                {"energy_uj", costs.energy_uj}});
  printed.measures.erase(kScore);
  trial.measures.merge(printed.measures);
  if (printed.fault.empty()) printed.fault = missing_aim(goal, measures_of(trial));
  if (!printed.fault.empty())
    throw InputError(program, printed.fault, "Mend objective.command; the same search command then resumes.");
}

}  // namespace motesmith
