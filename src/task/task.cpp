#include "task/task.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "base/units.h"
#include "data/odometry/journeys.h"
#include "data/text/names.h"
#include "data/tracking/tracking_data.h"
#include "task/data_table.h"
#include "task/domain.h"
#include "task/goal_table.h"

namespace motesmith {
namespace {

constexpr int kMostBlockSamples = 65536;

constexpr double kDefaultFalseAlarms = 0.01, kDefaultUnknown = 0.05;
constexpr double kDefaultAlarmsPerHour = 1;  // of a detector

const TaskKind& parse_kind(const TomlTable& top) {
  std::vector<std::string> names;
  std::ranges::transform(task_kinds(), std::back_inserter(names), &TaskKind::name);
  return task_kind(top.one_of("kind", names).value_or(names[0]));
}

// Refuses the keys of other kinds, and gives the plain values of this one's.
Point parse_kind_keys(const toml::table& document, const TaskKind& kind) {
  Point values;
  for (const TaskKind& owner : task_kinds()) {
    for (const std::string& key : owner.keys) {
      const toml::node* node = document.at_path(key).node();
      if (!node) continue;
      if (!kind.has_key(key))
        throw InputError(place_of(*node) + ": " + key,
                         fmt::format("this is only for kind = \"{}\"", owner.name), "Remove it.");
      if (node->is_value()) values[key] = parse_value(*node, key);
    }
  }
  return values;
}

void read_targets_as_inputs(DataOptions& data) {
  data.targets_are_inputs = data.split.is_chronological = true;
  for (const std::string& target : data.targets) {
    if (!data.channels.empty() && std::ranges::count(data.channels, lower_case(target), lower_case) == 0)
      data.channels.push_back(target);
  }
}

void set_metric(const std::string& metric, Task& task) {
  task.metric = metric;
  task.window_metric = std::ranges::count(task.kind->metrics, metric) > 0 ? metric : task.kind->metrics[0];
}

// The task for data that comes with no task file.
Task default_task(const fs::path& data) {
  const char* name = "classify";
  if (with_journey_layout({.path = data})) {
    name = "odometry";
  } else if (!sequence_folders(data).empty()) {
    name = "track";
  }
  const TaskKind& kind = task_kind(name);
  Task task{.data = {.path = data, .target_type = kind.target_type}, .kind = &kind};
  set_metric(kind.allowed_objectives()[0], task);
  return task;
}

std::vector<double> parse_input_scale(const TomlTable& target) {
  const bool is_int16 = target.one_of("input", {"float", "int16"}) == "int16";
  const toml::node* node = target.find("input_scale");
  if (is_int16 && !node) {
    target.fail("input", "int16 input needs a scale",
                "Set target.input_scale to what one count is in the recordings' units.");
  }
  if (!node) return {};
  if (!is_int16) {
    target.fail("input_scale", "a scale is only for int16 input",
                "Set target.input = \"int16\", or remove this.");
  }
  if (!node->is_array()) return {target.positive("input_scale").value()};
  std::vector<double> scales;
  for (const toml::node& item : *node->as_array()) scales.push_back(item.value_or(0.0));
  if (scales.empty() ||
      !std::ranges::all_of(scales, [](double scale) { return std::isfinite(scale) && scale > 0; })) {
    target.fail("input_scale", "not a list of positive numbers",
                "Write one number, or one for each channel.");
  }
  return scales;
}

void parse_target(const TomlTable& top, const fs::path& folder, Task& task) {
  const TomlTable target =
      top.table("target", {"board", "ram", "flash", "parameters", "latency", "energy", "load", "block",
                           "streaming", "input", "input_scale", "fixed_point", "on"});
  task.board = target.text("board").value_or("");
  if (is_board_file(task.board)) task.board = (folder / task.board).string();
  task.limits = {target.bytes("ram"), target.bytes("flash"), target.bytes("parameters"),
                 target.seconds("latency")};
  if (const auto energy = target.text("energy")) {
    task.limits.energy_uj = parse_microjoules(*energy, target.place("energy"));
  }
  if (const toml::node* load = target.find("load")) {
    if (!load->is_string()) target.fail("load", "not a percentage", R"(Write it in quotes, as in "10%".)");
    task.limits.load = parse_load(*target.text("load"), target.place("load"));
  }
  task.streaming = target.flag("streaming").value_or(task.streaming);
  task.block = static_cast<int>(target.integer("block", 1, kMostBlockSamples).value_or(task.block));
  task.input_scale = parse_input_scale(target);
  if (!task.input_scale.empty() && !task.data.offsets.empty())
    target.fail("input", "16-bit counts have no digits for data.offset to keep", "Remove one of the two.");
  task.data.detects_offsets = task.input_scale.empty();
  task.fixed_point = target.flag("fixed_point");
  task.measure_on = parse_measure_on(target.text("on").value_or("emulator"), target.place("on"));
}

Battery parse_battery(const TomlTable& top) {
  const TomlTable table = top.table("battery", {"capacity", "volts", "sleep_current", "duty_cycle", "every"});
  for (const auto& [key, example] : {std::pair("capacity", "\"220mAh\""), std::pair("volts", "3.0"),
                                     std::pair("sleep_current", "\"5uA\"")}) {
    if (!table.find(key)) table.fail(key, "missing", fmt::format("Add it, as in {} = {}.", key, example));
  }
  const Battery battery{parse_milliamp_hours(*table.text("capacity"), table.place("capacity")),
                        *table.positive("volts"),
                        parse_milliamps(*table.text("sleep_current"), table.place("sleep_current")),
                        table.positive("duty_cycle").value_or(1), table.seconds("every").value_or(0)};
  if (battery.duty_cycle > 1)
    table.fail("duty_cycle", "a share above 1", "Write a share of the time, such as 0.25.");
  return battery;
}

void parse_detect(const TomlTable& objective, Task& task) {
  const std::optional<std::string> label = objective.text("detect");
  if (!label) return;
  if (label->empty()) objective.fail("detect", "no label", R"(Name one, as in detect = "fall".)");
  if (objective.find("unknown") || !task.constraints.measures().empty())
    objective.fail("detect", "a detector has no constraints, and no answer \"unknown\"", "Remove those.");
  task.data.detected = composed(*label);
  task.data.places["objective.detect"] = objective.place("detect");
}

// A detector has this limit unless the task says something else about its false alarms.
void limit_false_alarms(Task& task) {
  if (!task.goal)
    task.goal = {
        .aims = {
            {.name = kScore, .maximises = true, .weight = 1, .per = 0, .ideal = 1, .is_on_front = true}}};
  if (std::ranges::count(task.goal->aims, kFalseAlarmRate, &Aim::name) == 0)
    task.goal->aims.push_back(
        {.name = kFalseAlarmRate, .limit = kDefaultAlarmsPerHour, .reference = kDefaultAlarmsPerHour});
}

void parse_objective(const TomlTable& top, Task& task) {
  const TaskKind& kind = *task.kind;
  std::vector<std::string> keys = kind_keys_in("objective");
  keys.insert(keys.begin(), {"metric", "method", "aims", "command"});
  const TomlTable objective = top.table("objective", keys);
  GoalRules rules{true, true, {kEventMetric, kEventRecall, kEventPrecision, "mota", "idf1"}};
  if (task.constraints.auc) rules.maximised.emplace_back(kAuc);
  if (task.constraints.attack) rules.maximised.insert(rules.maximised.end(), {kAttackedAccuracy, kAgreement});
  if (objective.find("method") || objective.find("aims")) task.goal = parse_goal(objective, rules);
  task.aims_place = objective.place("aims");
  task.command = parse_command(objective, "command");
  std::vector<std::string> metrics = kind.allowed_objectives();
  parse_detect(objective, task);
  if (!task.data.detected.empty()) limit_false_alarms(task);
  if (task.data.has_events()) {
    // A limit on false alarms leaves only the misses to minimise.
    const bool is_limited = task.goal && task.goal->limit_of(kFalseAlarmRate);
    metrics.insert(metrics.begin(),
                   {is_limited ? kEventRecall : kEventMetric, is_limited ? kEventMetric : kEventRecall});
  }
  set_metric(objective.one_of("metric", metrics).value_or(metrics[0]), task);
  task.span_s = objective.seconds("span").value_or(task.span_s);
  if (kind.has_key("objective.false_alarms")) task.threshold_share = kDefaultFalseAlarms;
  if (task.constraints.unknown) task.threshold_share = kDefaultUnknown;
  for (const char* key : {"unknown", "false_alarms"}) {
    const std::optional<double> share = objective.positive(key);
    if (!share) continue;
    if (*share > 0.5)
      objective.fail(key, "a share above a half", "Write a share of the windows, such as 0.02.");
    task.threshold_share = share;
  }
  task.data.holds_out_unknown = kind.has_key("objective.unknown") && task.threshold_share;
}

// A table is a domain if it looks like one, and otherwise a part of the dotted name.
void add_overrides(const toml::table& table, const std::string& prefix, Task& task) {
  for (const auto& [key, node] : table) {
    const std::string name = fmt::format("{}.{}", prefix, key.str());
    const toml::table* inner = node.as_table();
    if (inner && !inner->empty() && !inner->contains("low") && !inner->contains("high") &&
        !inner->contains("choices")) {
      add_overrides(*inner, name, task);
    } else {
      task.overrides[name] = {parse_domain(node, name), fmt::format("{}: {}", place_of(node), name)};
    }
  }
}

}  // namespace

double parse_load(const std::string& text, const std::string& place) {
  double percent = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, percent);
  const std::string_view unit(end, last);
  if (error != std::errc() || (unit != "%" && unit != " %") || !(percent > 0 && percent <= 100)) {
    throw InputError(place, fmt::format("\"{}\" is not a share of the core", text),
                     "Write a percentage above 0 and up to 100, such as 10%.");
  }
  return percent / 100;
}

MeasureOn parse_measure_on(const std::string& word, const std::string& place) {
  const std::vector<std::string> words{"emulator", "finalists", "board"};
  const auto found = std::ranges::find(words, word);
  if (found == words.end())
    throw InputError(place, fmt::format("a search cannot run on \"{}\"", word), suggest(word, words));
  return static_cast<MeasureOn>(found - words.begin());
}

bool is_board_file(const std::string& board) {
  return board.ends_with(".toml") || board.find('/') != std::string::npos;
}

Task load_task(const fs::path& source) {
  if (lower_case(source.extension().string()) != ".toml") return default_task(source);
  const toml::table document = parse_toml(read_toml_text(source), source.string());
  check_version(document);
  const TomlTable top(document, "",
                      {"version", "kind", "data", "split", "target", "search", "objective", "features",
                       "model", "training", "rules", "functions", "constraint", "battery"});
  const TaskKind& kind = parse_kind(top);
  Point kind_values = parse_kind_keys(document, kind);
  Task task{.data = parse_data_options(top, source.parent_path(), kind.target_type),
            .kind = &kind,
            .kind_values = std::move(kind_values)};
  if (kind.is_autoregressive) read_targets_as_inputs(task.data);
  parse_target(top, source.parent_path(), task);
  const TomlTable search = search_table(top, {"ensembles"});
  task.search = parse_search(search, source.parent_path());
  task.search.ensembles = search.flag("ensembles");
  if (top.find("battery")) task.battery = parse_battery(top);
  task.folder = source.parent_path();
  task.rules = parse_rule_settings(top, source, task.data);
  parse_constraints(top, task);
  parse_objective(top, task);
  for (const char* name : {"features", "model", "training"}) {
    const toml::node* node = top.find(name);
    if (!node) continue;
    if (!node->is_table()) top.fail(name, "not a table", fmt::format("Start it with a line [{}].", name));
    add_overrides(*node->as_table(), name, task);
  }
  return task;
}

}  // namespace motesmith
