#include "study/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/input_limits.h"
#include "data/text/column_names.h"
#include "study/origin.h"
#include "study/record_json.h"
#include "study/upgrade.h"

namespace motesmith {
namespace {

using nlohmann::json;

constexpr int64_t kApplicationId = 0x4D6F7465;  // "Mote"
constexpr std::array<std::string_view, 4> kStateNames{"complete", "infeasible", "stopped", "failed"};

constexpr std::array kTables{
    "CREATE TABLE setup (record TEXT NOT NULL)",
    "CREATE TABLE trials (number INTEGER PRIMARY KEY, state TEXT NOT NULL, score REAL, params TEXT NOT NULL,"
    " costs TEXT, record TEXT NOT NULL)",
    "CREATE TABLE earlier_trials AS SELECT * FROM trials",
    "CREATE TABLE programs (trial INTEGER PRIMARY KEY REFERENCES trials, program BLOB NOT NULL,"
    " stride INTEGER NOT NULL, window_count INTEGER NOT NULL, windows BLOB NOT NULL)",
    "CREATE TABLE verdicts (trial INTEGER PRIMARY KEY REFERENCES trials, record TEXT NOT NULL)",
};

json json_at(const Database::Row& row, size_t column) {
  return parse_record(std::get<std::string>(row.at(column)));
}

std::string board_in(const Setup& setup) { return setup.program ? setup.program->board : ""; }

int integer_at(const Database::Row& row, size_t column) {
  return static_cast<int>(std::get<int64_t>(row.at(column)));
}

Trial trial_of(const Database::Row& row) {
  const auto* state = std::ranges::find(kStateNames, std::get<std::string>(row[1]));
  if (state == kStateNames.end()) throw std::out_of_range("unknown state");
  Trial trial{integer_at(row, 0), static_cast<TrialState>(state - kStateNames.begin()),
              point_of(json_at(row, 3))};
  if (const auto* score = std::get_if<double>(&row[2])) trial.score = *score;
  if (std::holds_alternative<std::string>(row[4])) trial.costs = json_at(row, 4).get<Costs>();
  json_at(row, 5).get_to(trial);
  return trial;
}

Database::Row row_of(const Trial& trial) {
  using Cell = Database::Cell;
  return {int64_t{trial.number},
          to_string(trial.state),
          trial.score ? Cell(*trial.score) : Cell(),
          text_of(json_of(trial.params)),
          trial.costs ? Cell(text_of(json(*trial.costs))) : Cell(),
          text_of(json(trial))};
}

// SQLite's file format gives these places, and the order of bytes.
constexpr size_t kUserVersionAt = 60, kApplicationIdAt = 68;

int64_t header_field(const std::string& header, size_t at) {
  int64_t value = 0;
  for (const char byte : header.substr(at, 4)) value = value * 256 + static_cast<unsigned char>(byte);
  return value;
}

}  // namespace

std::string to_string(TrialState state) { return std::string(kStateNames.at(static_cast<size_t>(state))); }

void refuse_damaged_record(const std::string& place, const std::exception& error) {
  throw InputError(place, fmt::format("a record is damaged ({})", error.what()),
                   "Restore the study from a copy, or search into another folder.");
}

template <class Read>
auto Study::parsed(const Read& read) const {
  try {
    return read();
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    refuse_damaged_record(database_.place(), error);
  }
}

// The header is checked before any query, since a query could change a file that is not ours.
Study::Study(const fs::path& run) : database_(run / "study.db") {
  const std::string header = database_.header();
  if (header.find_first_not_of('\0') != std::string::npos)
    check_format(header_field(header, kApplicationIdAt), header_field(header, kUserVersionAt));
}

void Study::check_format(int64_t application, int64_t version) const {
  if (application != kApplicationId) {
    throw InputError(database_.place(), "this file is not a Motesmith study, or is damaged",
                     "Use another folder, or restore the study from a copy.");
  }
  if (version < kOldestStudyVersion) {
    throw InputError(database_.place(),
                     fmt::format("the study has version {}, which no release wrote", version),
                     "Restore it from a copy, or search into another folder.");
  }
  if (version > kStudyVersion) {
    throw InputError(
        database_.place(),
        fmt::format("the study has version {}, and this release reads up to {}", version, kStudyVersion),
        "Open it with a newer Motesmith.");
  }
}

bool Study::has_tables() const {
  if (database_.query("SELECT 1 FROM sqlite_master").empty()) return false;
  check_format(integer_at(database_.query("PRAGMA application_id")[0], 0), version());
  return true;
}

int Study::version() const { return integer_at(database_.query("PRAGMA user_version")[0], 0); }

bool Study::was_made_here() const {
  return parsed([&] {
    const std::string origin = origin_of(place(), board_in(setup()));
    return !origin.empty() &&
           json_at(database_.query("SELECT record FROM setup").at(0), 0).value("origin", "") == origin;
  });
}

void Study::claim() {
  database_.query("UPDATE setup SET record = json_set(record, '$.origin', ?)",
                  {origin_of(place(), board_in(setup()))});
  is_trusted_ = true;
}

Study Study::open(const fs::path& run, bool trusts) {
  if (fs::is_regular_file(run / "study.db")) {
    Study study(run);
    if (study.has_tables()) {
      if (study.version() < kStudyVersion) study.parsed([&] { upgrade_in_memory(study.database_); });
      study.is_trusted_ = trusts || study.was_made_here();
      return study;
    }
  }
  throw InputError(run.string(), "no study is in this folder",
                   "Give the folder that `motesmith search` or `tune` had as --out.");
}

Study Study::resume(const fs::path& run, const Setup& setup, const IdentityDetails& identity_details) {
  Study study(run);
  json record = setup;
  record["identity_details"] = identity_details;
  // Storing replaces bytes that are not UTF-8, so the record is compared in the form in which it would be
  // read back.
  record = json::parse(text_of(record));
  const auto changes = [&] {
    return differences(study.setup(), study.identity_details(), record.get<Setup>(),
                       record["identity_details"].get<IdentityDetails>());
  };
  Database& database = study.database_;
  database.transaction([&] {
    const bool is_new = !study.has_tables(), is_old = !is_new && study.version() < kStudyVersion;
    // A refusal below rolls this back.
    if (is_old) study.parsed([&] { upgrade_study(database); });
    if (is_new) {
      for (const char* table : kTables) database.query(table);
      database.query(fmt::format("PRAGMA application_id = {}", kApplicationId));

    } else if (const std::string change = study.parsed(changes); !change.empty()) {
      if (!database.query("SELECT 1 FROM trials WHERE state <> 'infeasible' UNION SELECT 1 FROM programs")
               .empty()) {
        const std::string start_from = fmt::format(
            "give another folder as --out, with --start-from {} to learn from this one.", run.string());
        if (is_old && setup.program) {
          throw InputError(
              database.place(),
              "an earlier release started the study, with other costs, settings or data:" + change,
              "It still shows, predicts and exports. To search on, " + start_from);
        }
        throw InputError(database.place(), "the study was started with other settings or data:" + change,
                         "Restore them to extend it, or " + start_from);
      }
      for (const char* table : {"trials", "earlier_trials"})
        database.query(fmt::format("DELETE FROM {}", table));
    }
    database.query(
        "CREATE TABLE IF NOT EXISTS checkpoints (trial INTEGER NOT NULL REFERENCES trials,"
        " fit INTEGER NOT NULL, weights BLOB NOT NULL, PRIMARY KEY (trial, fit))");
    database.query(
        "CREATE TABLE IF NOT EXISTS held_out (trial INTEGER PRIMARY KEY REFERENCES trials, outputs BLOB NOT "
        "NULL)");
    study.is_trusted_ = database.query("SELECT 1 FROM programs LIMIT 1").empty() || study.was_made_here();
    if (study.is_trusted_) record["origin"] = origin_of(study.place(), board_in(setup));
    database.query(fmt::format("PRAGMA user_version = {}", kStudyVersion));
    database.query("DELETE FROM setup");
    database.query("INSERT INTO setup VALUES (?)", {text_of(record)});
  });
  return study;
}

Setup Study::setup() const {
  return parsed([&] {
    auto stored = json_at(database_.query("SELECT record FROM setup").at(0), 0).get<Setup>();
    if (auto& program = stored.program; program && program->units.empty())
      std::ranges::transform(program->channels, std::back_inserter(program->units), unit_in);
    return stored;
  });
}

IdentityDetails Study::identity_details() const {
  return parsed([&] {
    return json_at(database_.query("SELECT record FROM setup").at(0), 0)
        .value("identity_details", IdentityDetails());
  });
}

std::vector<Trial> Study::trials_in(const std::string& table) const {
  const bool has_costs = setup().program.has_value();
  return parsed([&] {
    std::vector<Trial> trials;
    for (const auto& row : database_.query("SELECT number, state, score, params, costs, record FROM " +
                                           table + " ORDER BY number")) {
      const Trial& trial = trials.emplace_back(trial_of(row));
      if (trial.state == TrialState::complete && (!trial.score || (has_costs && !trial.costs)))
        throw std::out_of_range("no result");
    }
    return trials;
  });
}

void Study::adopt(const std::vector<Trial>& earlier) {
  database_.transaction([&] {
    for (const Trial& trial : earlier)
      database_.query("INSERT INTO earlier_trials VALUES (?, ?, ?, ?, ?, ?)", row_of(trial));
  });
}

Artifact Study::artifact(int trial) const {
  return parsed([&] {
    const Database::Row row =
        database_
            .query("SELECT program, stride, window_count, windows FROM programs WHERE trial = ?",
                   {int64_t{trial}})
            .at(0);
    Artifact artifact{std::get<Bytes>(row[0]), integer_at(row, 1)};
    const auto& windows = std::get<Bytes>(row[3]);
    for (int i = 0, count = integer_at(row, 2); i < count; ++i) {
      const ptrdiff_t size = std::ssize(windows) / count;
      artifact.sample_windows.emplace_back(windows.begin() + i * size, windows.begin() + (i + 1) * size);
    }
    return artifact;
  });
}

std::map<int, TestResult> Study::test_results() const {
  return parsed([&] {
    std::map<int, TestResult> results;
    for (const auto& row : database_.query("SELECT trial, record FROM verdicts"))
      json_at(row, 1).get_to(results[integer_at(row, 0)]);
    return results;
  });
}

std::vector<Bytes> Study::checkpoints(int trial) const {
  return parsed([&] {
    std::vector<Bytes> found;
    for (auto& row :
         database_.query("SELECT weights FROM checkpoints WHERE trial = ? ORDER BY fit", {int64_t{trial}}))
      found.push_back(std::get<Bytes>(std::move(row[0])));
    return found;
  });
}

std::map<int, Bytes> Study::held_out_outputs() const {
  return parsed([&] {
    std::map<int, Bytes> found;
    for (auto& row : database_.query("SELECT trial, outputs FROM held_out"))
      found[integer_at(row, 0)] = std::get<Bytes>(std::move(row[1]));
    return found;
  });
}

void Study::drop_checkpoints(int trial) {
  database_.query("DELETE FROM checkpoints WHERE trial = ?", {int64_t{trial}});
}

void Study::add(const Trial& trial, const std::optional<Artifact>& artifact,
                const std::vector<Bytes>& checkpoints) {
  database_.transaction([&] {
    database_.query("INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?)", row_of(trial));
    for (int64_t fit = 0; fit < std::ssize(checkpoints); ++fit)
      database_.query("INSERT INTO checkpoints VALUES (?, ?, ?)",
                      {int64_t{trial.number}, fit, checkpoints[fit]});
    if (!artifact) return;
    if (!artifact->held_out.empty())
      database_.query("INSERT INTO held_out VALUES (?, ?)", {int64_t{trial.number}, artifact->held_out});
    Bytes windows;
    for (const Bytes& window : artifact->sample_windows)
      windows.insert(windows.end(), window.begin(), window.end());
    database_.query("INSERT INTO programs VALUES (?, ?, ?, ?, ?)",
                    {int64_t{trial.number}, artifact->program, int64_t{artifact->stride},
                     int64_t{std::ssize(artifact->sample_windows)}, windows});
  });
}

void Study::amend(const Trial& trial) {
  database_.transaction([&] {
    database_.query("REPLACE INTO trials VALUES (?, ?, ?, ?, ?, ?)", row_of(trial));
    database_.query("DELETE FROM verdicts WHERE trial = ?", {int64_t{trial.number}});
  });
}

void Study::add(int trial, const TestResult& test_result) {
  database_.query("INSERT INTO verdicts VALUES (?, ?)", {int64_t{trial}, text_of(json(test_result))});
}

}  // namespace motesmith
