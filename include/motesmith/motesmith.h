#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motesmith/error.h"

// A function for each command; docs/commands.md describes them. Each throws an InputError for bad input.
namespace motesmith::api {

using Path = std::filesystem::path;

struct Answer {
  std::string json;  // one object
  std::string text;  // the same for people
  std::vector<std::string> warnings;
  bool ok = true;  // false only from `doctor`
};

struct Progress {
  double share_done = 0;
  std::string status;               // one line: trials, time and the best so far
  std::vector<std::string> trials;  // a line for each that finished since the last call
};

// What is set here overrides the file. Quantities are written with their units: "16KiB", "2m".
struct StudyOptions {
  Path source, out;
  std::optional<std::string> time, strategy;
  std::optional<int> trials, jobs;
  std::optional<uint64_t> seed;
  std::optional<Path> start_from;  // an earlier study's folder

  // Both are called on the caller's thread. Returning false ends the search early, with the best so far.
  std::function<void(const std::string&)> on_warning;
  std::function<bool(const Progress&)> on_progress;
};

struct SearchOptions : StudyOptions {
  std::optional<Path> data;
  std::optional<std::string> board, ram, flash, latency, energy;
  std::optional<std::string> on;       // "emulator", "finalists" or "board"
  std::optional<std::string> cluster;  // a Dask scheduler's address, or its scheduler file
  std::optional<std::string> python;   // that has Dask; by default $MOTESMITH_PYTHON, or python3
  std::optional<std::string> load;     // the share of the core that a stream may take, such as "10%"
  bool trusts = false;                 // lets a study that was not made here run its code
};

struct TuneOptions : StudyOptions {
  std::vector<std::string> command;
  std::optional<std::string> trial_time;
};

struct ExportOptions {
  Path run, out;
  std::optional<int> trial;
  std::string format = "c";
  std::string name = "model";
  bool trusts = false;               // as in SearchOptions
  std::vector<std::string> changes;  // other values for params, such as "rest=5s"
};

// The board, the seed and the limits on costs are the search's, apart from any limits that are set here.
struct RetuneOptions {
  Path source, run;
  std::optional<Path> out;  // by default, `run`
  std::optional<Path> data;
  std::optional<std::string> ram, flash, latency, energy;
  bool trusts = false;  // as in SearchOptions
  std::function<void(const std::string&)> on_warning;
};

struct CompileOptions {
  Path model, out;
  std::string board;
  std::string name = "model";
  std::optional<std::string> ram, flash, latency, energy;
  // Gets the graph as text, as it was imported and after each pass.
  std::function<void(const std::string& pass, const std::string& graph)> on_pass;
  std::string format = "c";
  bool streams = false;  // Slides the model along its time axis, so that model_push takes one frame.
};

struct PredictOptions {
  Path run;
  std::vector<Path> files;
  std::string on = "host";
  std::optional<std::string> board;  // in place of the study's
  bool explains = false;
  std::function<void(const std::string&)> on_warning;  // hears of a board that is waited for
  bool resamples = false;            // brings recordings to the model's rate, in place of refusing them
  bool trusts = false;               // as in SearchOptions
  std::vector<std::string> changes;  // as in ExportOptions
  std::vector<Path> normal_files;    // recordings on which an anomaly detector first calibrates
};

struct CollectOptions {
  Path out;
  int rows = 1000;                   // in the whole data set
  std::optional<Path> source, data;  // a task, whose space takes the place of muNAS's
  std::optional<std::string> board, ram, flash, latency, time, input;
  std::optional<int> classes, jobs;
  std::string on = "emulator";
  bool is_guided = false;
  uint64_t seed = 0;
  // As in StudyOptions.
  std::function<void(const std::string&)> on_warning;
  std::function<bool(const Progress&)> on_progress;
};

struct EstimatorTraining {
  std::vector<Path> data;
  Path out;
  std::optional<Path> from;  // an estimator to fine-tune
  std::optional<int> epochs, jobs;
  uint64_t seed = 0;
};

struct EstimateOptions {
  Path subject;  // a .tflite file, a search's folder or an energy data set
  std::optional<int> trial;
  std::optional<std::string> board;
  std::optional<Path> estimator;  // in place of the board's
  bool trusts = false;            // as in SearchOptions
};

// What the trace's header does not say; docs/hardware.md describes each.
struct TraceOptions {
  Path trace;
  std::optional<double> volts, rate_hz, shunt_ohms;
  std::string time_column, current_column, voltage_column, marker_column, time_unit, current_unit;
};

// `tune` with no command: the caller runs the trials, and `show` gives the study. One thread at a time.
class Tuner {
 public:
  struct Question {
    int ticket = 0;
    std::string params;  // a JSON object
  };

  Tuner(const Path& space, const Path& out);
  ~Tuner();

  // Several may be out at once. Nothing once every point has been asked for.
  std::optional<Question> ask();
  // `result` is what a tuned command would print.
  void tell(int ticket, const std::string& result);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string version();
// The names that options accept. `export_program` also takes the format "tflite".
std::vector<std::string> boards_known();
std::vector<std::string> strategies_known();
std::vector<std::string> formats_known();

Answer init(const Path& data, const std::string& board, const Path& task_file);
Answer inspect(const Path& source, const std::optional<Path>& data = std::nullopt);
// Throws NothingFits if no candidate meets the limits.
Answer search(const SearchOptions& options);
// Likewise if no run of the command gives a result within them.
Answer tune(const TuneOptions& options);
// Tunes a task's rules on the network that a search trained. Throws NothingFits if they break a limit.
Answer retune(const RetuneOptions& options);
Answer show(const Path& run);
// The JSON is that of `show`, and the text is the study's report: one HTML page that fetches nothing.
// It shows how to export each trial in the reader's own way.
enum class Reader { at_a_shell, in_python };
Answer report(const Path& run, Reader reader = Reader::at_a_shell, bool trusts = false);
// Refits a trial, or the best, without each group of the data in turn.
Answer cross_validate(const Path& source, const Path& run, const std::optional<Path>& data = std::nullopt,
                      std::optional<int> trial = std::nullopt);
Answer predict(const PredictOptions& options);
Answer predict(const Path& run, const std::vector<Path>& files, const std::string& on = "host");
// The same, with why each event of the rules fired.
Answer explain(const Path& run, const std::vector<Path>& files, const std::string& on = "host");
// The tracker with its usual settings, on a file of detections or a sequence's folder.
Answer track(const Path& detections);
Answer score_tracks(const Path& truth, const Path& tracks);
Answer export_program(const ExportOptions& options);
// Throws NothingFits if the model is over a limit.
Answer compile(const CompileOptions& options);
// Throws NothingFits if no program of the space is within the limits.
Answer collect_energy(const CollectOptions& options);
Answer train_energy(const EstimatorTraining& options);
Answer predict_energy(const EstimateOptions& options);
Answer measure_energy(const TraceOptions& options);
Answer boards();
Answer doctor();
// What a Dask worker starts, with a socket to it as standard input.
void work_for_cluster();

}  // namespace motesmith::api
