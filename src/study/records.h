#pragma once

#include <optional>

#include <nlohmann/json.hpp>
#include "base/battery.h"
#include "base/bytes.h"
#include "base/target.h"
#include "search/goal.h"

namespace motesmith {

// A constraint in words, and the names of its measures and figures.
struct ConstraintNote {
  std::string text;
  std::vector<std::string> figures;
};

// The readings of one channel that a program can be trusted with.
struct InputRange {
  double low = 0, high = 0;
};

// What it takes to use the programs of a study.
struct ProgramSetup {
  std::string kind;   // a name from the table of kinds
  std::string board;  // a name, or the absolute path of a board file
  std::string board_name, split_method;
  Target target;
  int64_t ram_limit_bytes = 0, flash_limit_bytes = 0;
  int64_t parameter_limit_bytes = 0;  // 0 for none
  bool counts_state = false;          // programs leave room for their streaming state within the RAM limit
  std::optional<Battery> battery;
  std::vector<ConstraintNote> constraints;

  std::string reading;  // how a recording is read, as TOML
  double rate_hz = 0;   // 0 if unknown
  std::vector<std::string> channels;
  std::vector<std::string> units;        // of the channels, where stated
  std::vector<float> count_scales;       // empty unless programs take raw counts
  std::vector<InputRange> input_ranges;  // of the channels; empty if they are not known
  std::vector<std::string> labels;       // the answers that a program can give, or the names of its outputs
  std::vector<double> output_offsets;    // to add to the outputs; empty if all are 0

  // The kind of task keeps here whatever else it needs, and alone reads it.
  nlohmann::json details = nlohmann::json::object();
};

// What a study's trials have in common.
struct Setup {
  // All that a trial's result depends on, by the names that users know. A study resumes only if these agree.
  std::map<std::string, std::string> identity;
  std::string metric;
  Goal goal;
  std::vector<std::string> warnings;    // about the data and the tools, to show beside the score
  std::optional<ProgramSetup> program;  // absent where trials run a user's command
};

// The values of Costs::energy_method. The first means the cycles' time multiplied by the board's power.
inline constexpr const char *kByPower = "power", *kByEstimator = "estimator", *kByMeter = "meter";

struct Costs {
  int64_t ram_bytes = 0, flash_bytes = 0, state_bytes = 0;
  // The cycles of the slowest call. They are 0 if the program was too large to run, and its RAM then lacks
  // the stack.
  int64_t cycles = 0;
  double latency_s = 0;            // of the slowest call
  double energy_uj = 0;            // of a stride
  std::string source;              // "estimated", "emulated" or "measured"
  int64_t parameter_bytes = 0;     // the part of the flash that holds learned constants
  bool has_room_to_stream = true;  // the board's RAM can hold the state beside the workspace
  std::string energy_method = kByPower;
  double energy_high_uj = 0;  // the top of its 95% interval, which a limit must hold; 0 with no interval
  double idle_uj = 0;         // the idle energy that a meter subtracted
  std::string out_of_distribution;  // how the program is unlike the estimator's training set, if it is
  // The cycles of all calls from one result to the next. If nothing streams, that is one call of model_run.
  int64_t stride_cycles = 0;
  double cpu_load = 0;          // their share of the core; 0 where the time between results is not known
  bool includes_state = false;  // the costs are of a stream, and ram_bytes has state_bytes in it
  int block = 1;                // samples pushed at once

  // Studies of version 3 costed only a stream's slowest call, so their energy is that call's too.
  bool lacks_stride() const { return cycles > 0 && stride_cycles == 0; }
  // The time for which the core works on each result.
  double stride_s() const {
    return stride_cycles > 0 ? latency_s * static_cast<double>(stride_cycles) / static_cast<double>(cycles)
                             : latency_s;
  }
};

enum class TrialState { complete, infeasible, stopped, failed };
std::string to_string(TrialState state);

struct Trial {
  int number = 0;
  TrialState state = TrialState::failed;
  Point params;
  std::optional<double>
      score;  // on validation data; for a stopped trial, projected from the folds that it ran
  std::vector<double> fold_scores;
  std::optional<Costs> costs;
  std::map<std::string, double> usage;  // each known cost, as a share of its limit
  int epochs = 0;
  double work = 0;
  std::string detail;                 // why it is not complete
  std::optional<double> float_score;  // on the same windows, before quantisation
  std::vector<double> rung_scores;    // of the first fold's float network, part of the way through training
  bool estimate_fits = false;         // the analytic proxies said that it would fit
  std::optional<int> extends;         // the trial whose point this one trains for longer
  Measures measures;                  // of events, and from the user's command
  Curves curves;                      // only where the strategy reads them
  Reason reason;
  Measures tuned;     // the values that were tuned to this trial's model
  std::string rules;  // with the tuned values, followed by any that a fuzzy model learned
  std::map<std::string, std::vector<double>>
      violations;  // for each trained constraint, its mean violation in each epoch of the refit
  // If it is set, this ranks the trial in place of the score. It has less noise.
  std::optional<double> ranking_score;
  std::vector<int> members;  // the trials whose outputs this one averages; it has the first one's params

  // True if it comes from other trials, and not from a strategy.
  bool is_derived() const { return extends || !members.empty(); }
};

// What a complete trial leaves to be shipped.
struct Artifact {
  Bytes program;
  int stride = 0;
  // They show the range of the inputs, for the self-test. They are synthetic, but were recorded ones in
  // studies of version 3, so they must never be exported as they are.
  std::vector<Bytes> sample_windows;
  Bytes held_out;  // its outputs on the validation data; empty unless it may join an ensemble
};

struct LayerRow {
  std::string name, result;
  int64_t cycles = 0, constant_bytes = 0, ram_bytes = 0;
};

// With its 95% confidence interval.
struct Figure {
  double value = 0, low = 0, high = 0;
};

// The figures of one part of the test data, or of one of the program's outputs.
struct PartScore {
  std::string name;
  int count = 0;  // its windows or frames, or how often a label or an event is true
  Measures measures;
};

// The units that an interval treats as independent, such as 9 "groups".
struct IndependentUnits {
  std::string name;
  int count = 0;
};

// A simple method's scores on the same split as the search.
struct Baseline {
  std::string name;
  double score = 0;  // on the validation data
  std::map<std::string, Figure> test;
};

// The baseline that gives every window the same answer.
inline constexpr const char* kConstantBaseline = "constant";

// A winner's results on the test data. Nothing is chosen by them.
struct TestResult {
  int windows = 0;
  std::map<std::string, Figure> figures;
  std::vector<std::vector<int>> confusion;  // by true label, then by answer; empty if there are no labels
  Costs costs;                              // the worst seen, in the trial or here
  std::vector<LayerRow> layers;
  int device_windows = 0;
  bool device_matches_host = false;
  std::string objection;   // empty unless a test window broke a limit, which disqualifies the trial
  IndependentUnits units;  // behind the interval of the task's metric
  // The scores by "group", "recording", "sequence", "journey", "label", "target" or "event".
  std::map<std::string, std::vector<PartScore>> parts;
  std::vector<Baseline> baselines;
  // The kind of task keeps the data of its charts here, and alone reads it.
  nlohmann::json plots = nlohmann::json::object();
};

[[noreturn]] void refuse_damaged_record(const std::string& place, const std::exception& error);

// A field of ProgramSetup::details or TestResult::plots. If it is absent, that is damage unless there is a
// fallback.
template <class T>
T stored_field(const nlohmann::json& record, const char* key, const std::optional<T>& fallback = {}) try {
  return fallback && !record.contains(key) ? *fallback : record.at(key).get<T>();
} catch (const nlohmann::json::exception& error) {
  refuse_damaged_record("study.db", error);
}

template <class T>
std::vector<T> stored_list(const nlohmann::json& record, const char* key) {
  return stored_field<std::vector<T>>(record, key, std::vector<T>());
}

}  // namespace motesmith
