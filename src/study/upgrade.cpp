#include "study/upgrade.h"

#include <fmt/core.h>
#include <functional>
#include <utility>

#include "study/record_json.h"

namespace motesmith {
namespace {

using nlohmann::json;

constexpr const char* kEarlierReleaseWarning =
    "an earlier release made this study, so its split may have parted what belongs together, and its "
    "intervals may be too narrow; a new search gives true figures";

void rewrite_column(Database& database, const char* table, const char* column,
                    const std::function<void(json&)>& change) {
  for (const Database::Row& row :
       database.query(fmt::format("SELECT rowid, {1} FROM {0} WHERE {1} IS NOT NULL", table, column))) {
    json record = parse_record(std::get<std::string>(row[1]));
    change(record);
    database.query(fmt::format("UPDATE {} SET {} = ? WHERE rowid = ?", table, column),
                   {text_of(record), row[0]});
  }
}

json take_field(json& record, const char* key, const json& fallback = nullptr) {
  json value = record.value(key, fallback);
  record.erase(key);
  return value;
}

// Version 3 had one flat record, with the fields of every kind.
void upgrade_setup(json& setup) {
  json program = std::exchange(setup, json::object());
  for (const char* key : {"identity", "metric", "goal"}) setup[key] = take_field(program, key);
  setup["identity_details"] = take_field(program, "particulars", json::object());
  if (take_field(program, "is_tuning").get<bool>()) {
    setup.update({{"warnings", json::array()}, {"program", nullptr}});
    return;
  }
  json details = json::object();
  for (const char* key : {"answers_unknown", "makes_faults", "decodes", "filter"}) {
    if (const json value = take_field(program, key); !value.is_null() && value != false) details[key] = value;
  }
  program["details"] = details;
  program["target"] = Target();  // Its programs took the same form on every core.
  program.emplace("battery", nullptr);
  for (const char* key : {"units", "input_ranges", "output_offsets"}) program.emplace(key, json::array());
  setup.update({{"warnings", json::array({kEarlierReleaseWarning})}, {"program", program}});
}

// Version 3 left the streaming state out of the RAM, and had no cost of a stride.
void upgrade_costs(json& costs) {
  const int64_t state_bytes = costs.at("state_bytes");
  const bool streams = state_bytes > 0 && costs.at("has_room_to_stream").get<bool>();
  costs["out_of_distribution"] = take_field(costs, "strangeness", "");
  costs.update({{"ram_bytes", costs.at("ram_bytes").get<int64_t>() + (streams ? state_bytes : 0)},
                {"includes_state", streams},
                {"stride_cycles", streams ? json(0) : costs.at("cycles")},
                {"cpu_load", 0.0},
                {"block", 1}});
}

void upgrade_test(json& test, bool scores_events) {
  upgrade_costs(test.at("costs"));
  json plots = take_field(test, "findings", json::object());
  const json no_units = IndependentUnits();
  const json of_windows = take_field(plots, "resampling", no_units),
             of_events = take_field(plots, "event_resampling", no_units);
  test["units"] = scores_events ? of_events : of_windows;
  test["parts"] = take_field(plots, "parts", json::object());
  test["baselines"] = json::array();
  if (plots.contains("sureness")) plots["confidence"] = take_field(plots, "sureness");
  plots["paths"] = take_field(test, "paths", json::array());
  test["plots"] = plots;
}

}  // namespace

void upgrade_study(Database& database) {
  bool scores_events = false;
  rewrite_column(database, "setup", "record", [&](json& setup) {
    scores_events = setup.at("metric") == "event_f1";
    upgrade_setup(setup);
  });
  for (const char* table : {"trials", "earlier_trials"}) {
    rewrite_column(database, table, "costs", upgrade_costs);
    rewrite_column(database, table, "record", [](json& trial) {
      trial.update({{"ranking_score", nullptr}, {"members", json::array()}});
    });
  }
  rewrite_column(database, "verdicts", "record", [&](json& test) { upgrade_test(test, scores_events); });
}

void upgrade_in_memory(Database& database) {
  database.query("PRAGMA temp_store = MEMORY");
  for (const char* table : {"setup", "trials", "earlier_trials", "verdicts"})
    database.query(fmt::format("CREATE TEMP TABLE {0} AS SELECT * FROM main.{0}", table));
  upgrade_study(database);
}

}  // namespace motesmith
