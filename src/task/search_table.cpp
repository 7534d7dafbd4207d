#include "task/search_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "base/input_limits.h"
#include "base/text.h"
#include "search/axis.h"
#include "task/domain.h"

namespace motesmith {
namespace {

constexpr int64_t kVersion = 1;
constexpr int64_t kAnyInteger = std::numeric_limits<int64_t>::max();

void parse_strategies(const TomlTable& search, const fs::path& folder, StrategySettings& settings) {
  const TomlTable mango = search.table("mango", {"exploration", "samples"});
  if (const toml::node* exploration = mango.find("exploration")) {
    settings.exploration = exploration->is_string() && mango.one_of("exploration", {"adaptive"})
                               ? std::nullopt
                               : mango.positive("exploration");
  }
  settings.samples = mango.integer("samples", 1, 500'000).value_or(settings.samples);

  const TomlTable evolution = search.table("evolution", {"population", "tournament"});
  settings.population = evolution.integer("population", 2, 10'000).value_or(settings.population);
  settings.tournament =
      evolution.integer("tournament", 1, settings.population).value_or(std::max(2, settings.population / 4));

  if (const auto rules = search.table("tuner", {"rules"}).text("rules"))
    settings.rules = {(folder / *rules).string(), read_source(folder / *rules)};
  settings.has_soft_penalties =
      search.table("reinforce", {"reward"}).one_of("reward", {"mnasnet", "rena"}) == "rena";
}

// A nested table is a part of a dotted name.
void add_values(const toml::table& table, const std::string& prefix, Point& point) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (node.is_table()) {
      add_values(*node.as_table(), name + ".", point);
    } else {
      point[name] = parse_value(node, name);
    }
  }
}

std::optional<std::vector<Point>> parse_starts(const TomlTable& search) {
  const toml::node* node = search.find("starts");
  if (!node) return std::nullopt;
  const toml::array* list = node->as_array();
  if (!list || !(list->empty() || list->is_array_of_tables()))
    search.fail("starts", "not a list of points", "Write [{ name = value, ... }, ...].");
  std::vector<Point> starts;
  for (const toml::node& start : *list) add_values(*start.as_table(), "", starts.emplace_back());
  return starts;
}

}  // namespace

TomlTable search_table(const TomlTable& top, std::vector<std::string> more_keys) {
  more_keys.insert(more_keys.begin(), {"time", "trials", "jobs", "seed", "strategy", "over_limit", "penalty",
                                       "starts", "start_from", "mango", "evolution", "tuner", "reinforce"});
  return top.table("search", more_keys);
}

SearchSettings parse_search(const TomlTable& search, const fs::path& folder) {
  SearchSettings settings{.time_s = search.seconds("time"),
                          .trials = search.integer("trials", 1, 1'000'000),
                          .jobs = search.integer("jobs", 1, 1024),
                          .starts = parse_starts(search),
                          .starts_place = search.place("starts")};
  if (const auto earlier = search.text("start_from")) settings.start_from = folder / *earlier;
  StrategySettings& strategy = settings.strategy;
  strategy.name = search.one_of("strategy", strategy_names()).value_or(strategy.name);
  strategy.seed = search.integer("seed", 0, kAnyInteger).value_or(0);
  const std::vector<std::string> ways{"reject", "penalise", "repair", "preserve"};
  if (const auto way = search.one_of("over_limit", ways))
    strategy.over_limit = static_cast<OverLimit>(std::ranges::find(ways, *way) - ways.begin());
  strategy.penalty = search.positive("penalty").value_or(strategy.penalty);
  parse_strategies(search, folder, strategy);
  return settings;
}

void check_starts(const SearchSettings& settings, const Space& space) {
  std::vector<std::string> names(space.parameters.size());
  std::ranges::transform(space.parameters, names.begin(), &Parameter::name);
  for (const Point& start : settings.starts.value_or(std::vector<Point>())) {
    for (const auto& [name, value] : start) {
      const auto parameter = std::ranges::find(space.parameters, name, &Parameter::name);
      if (parameter == space.parameters.end())
        throw InputError(settings.starts_place, name + " is not searched", suggest(name, names));
      if (!Axis(parameter->domain).has(value)) {
        throw InputError(settings.starts_place, fmt::format("{} cannot be {}", name, to_string(value)),
                         "Choose one of the values that are searched, or widen them.");
      }
    }
  }
}

std::vector<std::string> parse_command(const TomlTable& table, std::string_view key) {
  const std::optional<std::vector<std::string>> words = table.texts(key);
  if (words && words->empty())
    table.fail(key, "no program is named", R"(Write ["program", "argument", ...].)");
  return words.value_or(std::vector<std::string>());
}

std::string read_source(const fs::path& path) {
  constexpr int64_t kMostNamedFileBytes = 16 << 20;
  return read_within(path, kMostNamedFileBytes, "Check that the task names the right file.");
}

void check_version(const toml::table& document) {
  const TomlTable top(document, "", keys_of(document));
  const int64_t version = top.integer("version", 1, kAnyInteger).value_or(kVersion);
  if (version > kVersion) {
    top.fail("version",
             fmt::format("the file is version {}, and this program reads version {}", version, kVersion),
             "Update Motesmith.");
  }
}

}  // namespace motesmith
