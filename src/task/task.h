#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/battery.h"
#include "base/files.h"
#include "data/options.h"
#include "search/goal.h"
#include "task/constraint_table.h"
#include "task/kinds.h"
#include "task/rules_table.h"
#include "task/search_table.h"

namespace motesmith {

// What the model may use. An absent one defaults to the board's size, the stride, or no limit.
struct Limits {
  std::optional<int64_t> ram_bytes;
  std::optional<int64_t> flash_bytes;
  std::optional<int64_t> parameter_bytes;
  std::optional<double> latency_s;
  std::optional<double> energy_uj;
  std::optional<double> load;  // a share of the core; by default all of it
};

// Reads a percentage such as "10%", and gives it as a share.
double parse_load(const std::string& text, const std::string& place);

// Where a search's programs run: all on the emulator, its leaders on the board too, or all on the board.
enum class MeasureOn { emulator, finalists, board };
MeasureOn parse_measure_on(const std::string& word, const std::string& place);

// A user's range for one search parameter. The recipe, which knows the parameters, checks it.
struct Override {
  Domain domain;
  std::string place;  // for errors
};

inline constexpr const char *kEventMetric = "event_f1", *kTrackingMetric = "mota_idf1",
                            *kPathMetric = "path_accuracy";
inline constexpr const char *kDelay = "delay_s", *kFalseAlarmRate = "false_alarms_per_hour",
                            *kEventRecall = "event_recall", *kEventPrecision = "event_precision",
                            *kHours = "hours";

struct Task {
  DataOptions data;
  const TaskKind* kind = task_kinds().data();
  Point kind_values;  // of the kind's own keys, by their dotted names
  std::string board;  // a name, or the path of a board file; empty if not given
  Limits limits;
  MeasureOn measure_on = MeasureOn::emulator;  // target.on
  std::optional<Battery> battery;
  bool uses_estimator = true;  // the board's, if it names one
  bool streaming = true;       // target.streaming: firmware pushes samples, and does not pass whole windows
  int block = 1;               // target.block: how many samples it pushes at once
  std::vector<double>
      input_scale;  // target.input_scale: the size of one int16 count, for all channels or for each
  std::optional<bool> fixed_point;  // target.fixed_point; by default, on boards with no FPU
  SearchSettings search;
  std::string metric = "balanced_accuracy";  // objective.metric; its default is the kind's
  std::string window_metric = metric;        // the same, unless that scores events or paths
  // objective.false_alarms or objective.unknown: the share of held-out windows that may cross the threshold.
  std::optional<double> threshold_share;
  double span_s = 10;  // objective.span, over which odometry aligns a heading and takes its relative error
  std::optional<Goal> goal;  // if [objective] has a method or aims
  std::string aims_place;
  std::vector<std::string> command;  // objective.command, which gives the user's own measures
  fs::path folder;                   // of the task file, where that command runs
  RuleSettings rules;
  ConstraintSettings constraints;

  // Every key of [features], [model] and [training], by its dotted name: "model.backbone".
  std::map<std::string, Override> overrides;

  // Gives `data` with a default window that fits so much RAM. A stream holds the window twice, in the state
  // and in the workspace.
  DataOptions data_within(int64_t ram_bytes) const {
    DataOptions options = data;
    options.max_window_values = ram_bytes / (input_scale.empty() ? 4 : 2) / (streaming ? 2 : 1);
    return options;
  }
};

// `source` is a task file, or a data folder or file, which gives the defaults.
Task load_task(const fs::path& source);

// Whether `board` is a path rather than a built-in name.
bool is_board_file(const std::string& board);

}  // namespace motesmith
