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
#include "data/tracking/tracking_data.h"
#include "task/data_table.h"
#include "task/domain.h"
#include "task/goal_table.h"

namespace motesmith {
namespace {

constexpr int kMostBlockSamples = 65536;

constexpr double kUsualFalseAlarms = 0.01, kUsualUnknown = 0.05;

Kind parse_kind(const TomlTable& top) {
  const std::string kind =
      top.one_of("kind", {"classify", "multilabel", "anomaly", "regress", "track", "odometry"})
          .value_or("classify");
  return kind == "anomaly"      ? Kind::anomaly
         : kind == "regress"    ? Kind::regress
         : kind == "odometry"   ? Kind::odometry
         : kind == "track"      ? Kind::track
         : kind == "multilabel" ? Kind::multilabel
                                : Kind::classify;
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
  task.venue = parse_venue(target.text("on").value_or("emulator"), target.place("on"));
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

void parse_objective(const TomlTable& top, Task& task) {
  const Kind kind = task.data.kind;
  const TomlTable objective =
      top.table("objective", {"metric", "unknown", "false_alarms", "method", "aims", "command", "span"});
  GoalRules rules{true, true, {kEventMetric, "mota", "idf1"}};
  if (task.constraints.auc) rules.maximised.emplace_back(kAuc);
  if (task.constraints.attack) rules.maximised.insert(rules.maximised.end(), {kAttackedAccuracy, kAgreement});
  if (objective.find("method") || objective.find("aims")) task.goal = parse_goal(objective, rules);
  task.aims_place = objective.place("aims");
  task.command = parse_command(objective, "command");
  const std::map<Kind, std::vector<std::string>> by_kind{
      {Kind::classify, {"balanced_accuracy", "accuracy"}},
      {Kind::multilabel, {"f1", "exact_match", "label_accuracy"}},
      {Kind::anomaly, {"auc"}},
      {Kind::regress, {"r2"}},
      {Kind::odometry, {kPathMetric}},
      {Kind::track, {kTrackingMetric, "mota", "idf1"}}};
  std::vector<std::string> metrics = by_kind.at(kind);
  if (!task.data.events_file.empty()) metrics.insert(metrics.begin(), kEventMetric);
  task.metric = objective.one_of("metric", metrics).value_or(metrics[0]);
  task.window_metric = task.metric == kEventMetric ? metrics[1] : kind == Kind::odometry ? "r2" : task.metric;
  task.span_s = objective.seconds("span").value_or(task.span_s);
  if (objective.find("span") && kind != Kind::odometry)
    objective.fail("span", "this is only for kind = \"odometry\"", "Remove it.");
  if (kind == Kind::anomaly) task.threshold_share = kUsualFalseAlarms;
  if (task.constraints.unknown) task.threshold_share = kUsualUnknown;
  for (const auto& [key, owner] :
       {std::pair("unknown", Kind::classify), std::pair("false_alarms", Kind::anomaly)}) {
    const std::optional<double> share = objective.positive(key);
    if (!share) continue;
    if (kind != owner)
      objective.fail(key, fmt::format("this is only for kind = \"{}\"", kind_name(owner)), "Remove it.");
    if (*share > 0.5)
      objective.fail(key, "a share above a half", "Write a share of the windows, such as 0.02.");
    task.threshold_share = share;
  }
  task.data.holds_out_unknown = kind == Kind::classify && task.threshold_share;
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

Venue parse_venue(const std::string& word, const std::string& place) {
  const std::vector<std::string> words{"emulator", "finalists", "board"};
  const auto found = std::ranges::find(words, word);
  if (found == words.end())
    throw InputError(place, fmt::format("a search cannot run on \"{}\"", word), suggest(word, words));
  return static_cast<Venue>(found - words.begin());
}

bool is_board_file(const std::string& board) {
  return board.ends_with(".toml") || board.find('/') != std::string::npos;
}

Task load_task(const fs::path& source) {
  if (lower_case(source.extension().string()) != ".toml") {
    if (with_journey_layout({.path = source}))
      return {.data = {.path = source, .kind = Kind::odometry}, .metric = kPathMetric, .window_metric = "r2"};
    if (sequence_folders(source).empty()) return {.data = {.path = source}};
    return {.data = {.path = source, .kind = Kind::track}, .metric = kTrackingMetric};
  }
  const toml::table document = parse_toml(read_toml_text(source), source.string());
  check_version(document);
  const TomlTable top(document, "",
                      {"version", "kind", "data", "split", "target", "search", "objective", "features",
                       "model", "training", "rules", "functions", "constraint", "battery"});
  Task task{.data = parse_data_options(top, source.parent_path(), parse_kind(top))};
  parse_target(top, source.parent_path(), task);
  task.search = parse_search(search_table(top), source.parent_path());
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
