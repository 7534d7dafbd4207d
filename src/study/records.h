#pragma once

#include <optional>

#include "base/battery.h"
#include "base/bytes.h"
#include "data/options.h"
#include "search/goal.h"

namespace motesmith {

// A constraint in words, and the names of its measures and figures.
struct ConstraintNote {
  std::string text;
  std::vector<std::string> figures;
};

// What using odometry's filter takes.
struct FilterNote {
  std::vector<std::string> states, measured;
  std::string fixes;  // for people: where they came from, or nothing if there were none
  double span_s = 0;
};

// The readings of one channel that a program can be trusted with.
struct InputRange {
  double low = 0, high = 0;
};

// What a study's trials have in common, and what using their programs takes.
struct Setup {
  // All that a trial's result depends on, by the names that users know. A study resumes only if these agree.
  std::map<std::string, std::string> identity;
  std::string board;  // a name, or the absolute path of a board file
  std::string board_name, metric, split_method;
  int64_t ram_limit_bytes = 0, flash_limit_bytes = 0;
  bool counts_state = false;  // programs were compiled to leave room for the state within the RAM limit
  int64_t parameter_limit_bytes = 0;  // 0 for none
  Kind kind = Kind::classify;
  std::vector<std::string> channels;
  std::vector<std::string> labels;  // the answers that a program can give; of a regression, its targets
  double rate_hz = 0;               // 0 if unknown
  std::string reading;              // how a recording is read, as TOML
  std::vector<float> count_scales;  // empty unless programs take counts
  bool answers_unknown = false;     // the last label is then kUnknownLabel
  bool makes_faults = false;        // validation scores are against simulated anomalies
  Goal goal;
  bool is_tuning = false;  // of a user's command, so that there is no board, no costs and no program
  std::vector<ConstraintNote> constraints;
  bool decodes = false;  // the outputs are then 0 or 1
  std::optional<FilterNote> filter;
  std::optional<Battery> battery;
  std::vector<std::string> units;        // of the channels, where stated
  std::vector<double> output_offsets;    // to add to a regression's outputs; empty if all are 0
  std::vector<InputRange> input_ranges;  // of the channels; empty if they are not known
  std::vector<std::string> warnings;     // about the data and the tools, to show beside the score
};

// How an energy was obtained: from cycles and the board's power, or by one of the others.
inline constexpr const char *kByPower = "power", *kByEstimator = "estimator", *kByMeter = "meter";

struct Costs {
  int64_t ram_bytes = 0, flash_bytes = 0, state_bytes = 0;
  // Of the slowest call. 0 where the program was too large to run; its RAM then lacks the stack.
  int64_t cycles = 0;
  double latency_s = 0;            // of that call
  double energy_uj = 0;            // of a stride
  std::string source;              // "estimated", "emulated" or "measured"
  int64_t parameter_bytes = 0;     // of the flash: every constant from the scaling on
  bool has_room_to_stream = true;  // on the board, beside the workspace
  std::string energy_method = kByPower;
  double energy_high_uj = 0;  // the top of its 95% interval, which a limit must hold; 0 with no interval
  double idle_uj = 0;         // that a meter subtracted from it
  std::string strangeness;    // how the program is unlike the estimator's training set, if it is
  // Of all calls from one result to the next. Where nothing streams, that is the one call of model_run.
  int64_t stride_cycles = 0;
  double cpu_load = 0;          // their share of the core; 0 where the time between results is not known
  bool includes_state = false;  // the costs are of a stream, and ram_bytes has state_bytes in it
  int block = 1;                // samples pushed at once

  // Studies before version 4 costed only a stream's slowest call, so their energy is that call's too.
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
  std::map<std::string, double> usage;  // each known cost over its limit
  int epochs = 0;
  double work = 0;
  std::string detail;                 // why it is not complete
  std::optional<double> float_score;  // on the same windows, before quantisation
  std::vector<double> rung_scores;    // of the first fold's float network, part of the way through training
  bool estimate_fits = false;         // by the analytic proxies, for the program that `costs` are of
  std::optional<int> extends;         // the trial whose point this one trains for longer
  Measures measures;                  // of events, and from the user's command
  Curves curves;                      // only where the strategy reads them
  Reason reason;
  Measures tuned;     // settings of the symbolic steps, which were chosen for this trial's network
  std::string rules;  // as they run, with those settings; then what a fuzzy model learned
  std::map<std::string, std::vector<double>>
      violations;  // each trained constraint's mean amount, over the refit
};

// What a complete trial leaves to be shipped.
struct Artifact {
  Bytes program;
  int stride = 0;
  // They show the range of the inputs, for the self-test. They are synthetic, but were recorded ones in
  // studies before version 4, so they must never be exported as they are.
  std::vector<Bytes> sample_windows;
};

struct LayerRow {
  std::string name, result;
  int64_t cycles = 0, constant_bytes = 0, ram_bytes = 0;
};

// With its 95% confidence interval.
struct Figure {
  double value = 0, low = 0, high = 0;
};

// A test journey, thinned for drawing. Each line is east and north in turn.
struct DrawnPath {
  std::string name;
  std::vector<float> truth, inertial, fused, fixes;
};

// Points to draw, all finite.
struct Trace {
  std::string name;
  std::vector<float> x, y;
};

// The figures of one part of the test data, or of one of the program's outputs.
struct PartScore {
  std::string name;
  int count = 0;  // of its windows or frames; of a label or an event, how often it is true
  Measures measures;
};

// What intervals take as independent: so many "groups", "recordings" or the like.
struct IndependentUnits {
  std::string name;
  int count = 0;
};

// One event over one test stream, in seconds from the start of its recording.
struct DrawnEvent {
  std::string recording, event;
  float start_s = 0, end_s = 0;
  Trace allowed;  // for each true one, the first and the last time at which a report counts
  std::vector<float> alarms;
};

// A test sequence: the course of each box's centre, in pixels, and the boxes in each frame.
struct DrawnSequence {
  std::string name;
  std::vector<Trace> objects, tracks;
  Trace object_counts, track_counts;
};

// What the final test keeps for the report. Nothing is chosen by it, and earlier studies have none.
struct Findings {
  IndependentUnits resampling, event_resampling;
  // By "group", "recording", "sequence", "journey", "label", "target" or "event".
  std::map<std::string, std::vector<PartScore>> parts;
  Trace sureness;                           // accuracy against the share of windows kept, the surest first
  Trace roc;                                // of anomalies
  std::vector<Trace> alarm_rates;           // against the threshold, for normal windows and for anomalies
  std::vector<Trace> precision_curves;      // against recall, for each of several labels
  std::vector<Trace> fits;                  // output against truth, for each target
  std::vector<Trace> drifts, fused_drifts;  // metres from the truth against seconds, for each drawn path
  std::vector<DrawnEvent> events;
  std::vector<DrawnSequence> sequences;
};

// A winner's results on the test data.
struct TestResult {
  int windows = 0;
  std::map<std::string, Figure> figures;
  std::vector<std::vector<int>> confusion;  // by true label, then by answer; empty for a regression
  Costs costs;                              // the worst seen, in the trial or here
  std::vector<LayerRow> layers;
  int device_windows = 0;
  bool device_matches_host = false;
  std::string objection;  // empty unless a test window broke a limit, which disqualifies the trial
  std::vector<DrawnPath> paths;
  Findings findings;
};

}  // namespace motesmith
