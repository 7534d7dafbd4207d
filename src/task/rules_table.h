#pragma once

#include "base/toml_table.h"
#include "data/options.h"
#include "search/space.h"

namespace motesmith {

// A table of [functions].
struct FunctionSettings {
  std::string name, source;
  int outputs = 1, state = 0;
  std::vector<Parameter> params;  // in the file's order, each named "functions.NAME.PARAM"
};

// What turns the model's outputs into events: the rules, a network that imitates them, or one that learns
// from the true events.
enum class Reasoner { rules, distilled, learned };

struct RuleSettings {
  std::string file, text;  // the text is empty for a task with no rules
  int first_line = 1;
  std::optional<double> tolerance_s;
  double history_s = 60;
  int depth = 2;
  Reasoner reasoner = Reasoner::rules;
  std::vector<FunctionSettings> functions;
};

uint64_t hash_of(const RuleSettings& settings);

// Reads [rules] and [functions], and the files that they name. The events' file is noted in `data`.
RuleSettings parse_rule_settings(const TomlTable& top, const fs::path& task_file, DataOptions& data);

}  // namespace motesmith
