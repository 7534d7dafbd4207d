#include "api/best_rules.h"

#include <algorithm>
#include <sstream>

#include "base/error.h"

namespace motesmith::api {
namespace {

constexpr const char* kRulesFile = "best.rules";

// Comments and spacing change nothing that runs.
std::string meaning_of(const std::string& rules) {
  std::string meaning;
  std::istringstream lines(rules);
  for (std::string line; std::getline(lines, line);) {
    bool is_quoted = false;
    for (const char letter : line) {
      is_quoted = is_quoted != (letter == '"');
      if (letter == '#' && !is_quoted) break;
      if (is_quoted || std::isspace(static_cast<unsigned char>(letter)) == 0) meaning += letter;
    }
  }
  return meaning;
}

}  // namespace

std::optional<std::string> leave_best_rules(const Task& task, const Results& results, const fs::path& run) {
  const fs::path file = run / kRulesFile;
  if (results.best->rules.empty()) return std::nullopt;
  if (is_taken(file) && (!fs::is_regular_file(fs::symlink_status(file)) ||
                         fs::weakly_canonical(file) == fs::weakly_canonical(task.rules.file) ||
                         std::ranges::count(results.trials, read_file(file), &Trial::rules) == 0))
    return file.string() +
           " is yours, and is left as it is; the export and the report have the winner's rules";
  write_file(file, results.best->rules);
  return std::nullopt;
}

void check_best_rules(const Results& results, const fs::path& run) {
  const fs::path file = run / kRulesFile;
  if (results.best->rules.empty() || !fs::is_regular_file(file)) return;
  const std::string meaning = meaning_of(read_file(file));
  if (std::ranges::any_of(results.trials,
                          [&](const Trial& trial) { return meaning_of(trial.rules) == meaning; }))
    return;
  throw InputError(
      file.string(), "these rules were edited, and the program still has the values that were scored",
      "To use the edits, name this file in rules.file, write each changed param as name = value, "
      "and run `motesmith retune`. To go on without them, move this file away; --set then changes a param.");
}

}  // namespace motesmith::api
