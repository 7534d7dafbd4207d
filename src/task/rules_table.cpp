#include "task/rules_table.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "task/domain.h"
#include "task/search_table.h"

namespace motesmith {
namespace {

constexpr size_t kMostFunctions = 16, kMostSourceBytes = 256 * 1024;

std::vector<std::string> keys_under(const TomlTable& parent, std::string_view key) {
  const toml::node* node = parent.find(key);
  if (!node || !node->is_table()) return {};
  std::vector<std::string> keys = keys_of(*node->as_table());
  std::ranges::sort(keys, {},
                    [&](const std::string& name) { return node->as_table()->get(name)->source().begin; });
  return keys;
}

// It marks the source with the user's own file and line, so that the compiler's messages point there.
std::string own_source(const TomlTable& function, const fs::path& folder) {
  const std::optional<std::string> file = function.text("source");
  if (!file) function.fail("source", "missing", "Name the function's C file.");
  std::string text = read_source(folder / *file), name = fs::path(*file).filename();
  if (text.size() > kMostSourceBytes)
    function.fail("source", "the file is larger than 256 KiB", "Shorten it.");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase_if(name,
                [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '_' && c != '-'; });
  return fmt::format("#line 1 \"{}\"\n{}\n", name, text);
}

FunctionSettings parse_function(const TomlTable& functions, const std::string& name, const fs::path& folder) {
  if (!is_plain_name(name))
    functions.fail(name, "not the name of a C function", "Use letters, digits and underscores.");
  const TomlTable table = functions.table(name, {"source", "outputs", "state", "params"});
  FunctionSettings function{name, own_source(table, folder),
                            static_cast<int>(table.integer("outputs", 1, 1024).value_or(1)),
                            static_cast<int>(table.integer("state", 0, 65536).value_or(0))};
  const std::vector<std::string> keys = keys_under(table, "params");
  const TomlTable params = table.table("params", keys);
  for (const std::string& key : keys) {
    const std::string full_name = fmt::format("functions.{}.{}", name, key);
    const Domain& domain =
        function.params.emplace_back(Parameter{full_name, parse_domain(*params.find(key), full_name)}).domain;
    const auto is_number = [](const ParamValue& value) {
      return std::holds_alternative<int64_t>(value) || std::holds_alternative<double>(value);
    };
    if (const auto* choices = std::get_if<Choices>(&domain);
        choices && !std::ranges::all_of(choices->values, is_number))
      params.fail(key, "a function's parameters are numbers", "Write a number, a list of them, or a range.");
  }
  return function;
}

void parse_rule_text(const TomlTable& rules, const fs::path& task_file, RuleSettings& settings) {
  const std::optional<std::string> file = rules.text("file"), text = rules.text("text");
  if (file.has_value() == text.has_value())
    rules.fail("file", "give either file or text",
               R"(Write file = "alarm.rules", or the rules themselves as text.)");
  settings.file = file ? task_file.parent_path() / *file : task_file;
  settings.text = file ? read_source(settings.file) : *text;
  if (settings.text.empty())
    rules.fail(file ? "file" : "text", "there are no rules in it", "Write some, or remove [rules].");
  if (!file) settings.first_line = first_line_of(*rules.find("text"));
}

}  // namespace

uint64_t hash_of(const RuleSettings& settings) {
  std::string text = fmt::format("{} {} {} {}\n{}", settings.tolerance_s.value_or(0), settings.history_s,
                                 settings.depth, static_cast<int>(settings.reasoner), settings.text);
  for (const FunctionSettings& function : settings.functions) {
    text += fmt::format("\n{} {} {}\n{}", function.name, function.outputs, function.state, function.source);
    for (const Parameter& param : function.params) text += param.name + to_string(param.domain);
  }
  return hash_text(text);
}

RuleSettings parse_rule_settings(const TomlTable& top, const fs::path& task_file, DataOptions& data) {
  RuleSettings settings;
  const std::vector<std::string> names = keys_under(top, "functions");
  const TomlTable functions = top.table("functions", names);
  if (names.size() > kMostFunctions) top.fail("functions", "more than 16", "Join some of them.");
  for (const std::string& name : names)
    settings.functions.push_back(parse_function(functions, name, task_file.parent_path()));
  if (!top.find("rules")) {
    if (!names.empty())
      top.fail("functions", "no rule calls them",
               fmt::format(R"x(Add [rules] with text = "feature mine = {}(CHANNEL)".)x", names[0]));
    return settings;
  }
  if (data.target_type == TargetType::boxes && !names.empty())
    top.fail("functions", "a tracker's rules cannot call C",
             "Remove them, and read the tracks in the firmware.");
  const TomlTable rules =
      top.table("rules", {"file", "text", "events", "tolerance", "depth", "reasoner", "history"});
  // A detector writes its own rule.
  const bool detects = top.find("objective") && toml::node_view(top.find("objective"))["detect"];
  if (!detects || rules.find("file") || rules.find("text")) parse_rule_text(rules, task_file, settings);
  for (const char* key : {"events", "tolerance", "depth", "reasoner", "history"}) {
    if (rules.find(key) && data.target_type == TargetType::positions)
      rules.fail(key, "odometry has no events", "Remove it.");
    if (rules.find(key) && data.target_type == TargetType::boxes)
      rules.fail(key, "a tracker's rules are checked against the true boxes, and not against events",
                 "Remove it.");
  }
  data.events_file = rules.text("events").value_or("");
  if (data.target_type == TargetType::boxes) return settings;
  for (const char* key : {"events", "reasoner", "history"})
    data.places[std::string("rules.") + key] = rules.place(key);
  settings.tolerance_s = rules.seconds("tolerance");
  settings.history_s = rules.seconds("history").value_or(settings.history_s);
  settings.depth = static_cast<int>(rules.integer("depth", 0, 4).value_or(settings.depth));
  const std::optional<std::string> reasoner = rules.one_of("reasoner", {"rules", "distilled", "learned"});
  settings.reasoner = reasoner == "distilled" ? Reasoner::distilled
                      : reasoner == "learned" ? Reasoner::learned
                                              : Reasoner::rules;
  if (settings.reasoner == Reasoner::learned && data.events_file.empty())
    rules.fail("reasoner", "it has no events to learn from", "Set rules.events.");
  return settings;
}

}  // namespace motesmith
