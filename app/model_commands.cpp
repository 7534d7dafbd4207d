#include <iostream>

#include "app/command_line.h"
#include "app/terminal.h"

namespace motesmith {
namespace {

void dump_graph(const std::string& pass, const std::string& graph) {
  std::cerr << "== " << pass << "\n" << graph;
}

void add_budget(CLI::App& command, api::StudyOptions& options, const char* jobs_help) {
  command.add_option("--out", options.out, "The folder for the study and its results")->required();
  command.add_option("--time", options.time, "Wall time for this whole call, such as 2m")->type_name("TIME");
  command.add_option("--trials", options.trials, "Trials in the whole study");
  command.add_option("--seed", options.seed, "The search's seed");
  command.add_option("--jobs", options.jobs, jobs_help);
  command
      .add_option("--strategy", options.strategy,
                  "bayes (default), mango, evolution, tuner, reinforce, progressive, random or grid")
      ->type_name("STRATEGY");
  command.add_option("--start-from", options.start_from, "An earlier study's folder, to learn from");
}

template <class Options>
void add_limits(CLI::App& command, Options& options) {
  command.add_option("--ram", options.ram, "RAM that the model may use, such as 16KiB")->type_name("SIZE");
  command.add_option("--flash", options.flash, "Flash that the model may use, such as 64KiB")
      ->type_name("SIZE");
  command.add_option("--latency", options.latency, "Time that the work for one result may take, such as 5ms")
      ->type_name("TIME");
  command.add_option("--energy", options.energy, "Energy that one result may take, such as 200uJ")
      ->type_name("ENERGY");
}

template <class Options>
void add_destination(CLI::App& command, Options& options, const std::string& other_formats) {
  command.add_option("--out", options.out, "The folder to write")->required();
  command.add_option("--format", options.format, "The build system that it is for")
      ->type_name(CLI::detail::join(api::formats_known(), "|") + other_formats)
      ->capture_default_str();
  command.add_option("--name", options.name, "The prefix of every file and symbol")
      ->type_name("WORD")
      ->capture_default_str();
}

void add_changes(CLI::App& command, std::vector<std::string>& changes) {
  command.add_option("--set", changes, "Another value for a rule's param or a threshold; it may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

}  // namespace

void CommandLine::add_data_commands() {
  CLI::App& init = add("init", "Write a commented task file from what the data shows",
                       [this] { return api::init(search_.source, search_.board.value_or(""), task_file_); });
  init.add_option("DATA", search_.source, "A folder of recordings, or one file")->required();
  add_board(init, search_.board);
  init.add_option("--out", task_file_, "The file to write")->capture_default_str();

  CLI::App& inspect = add("inspect", "Say what was read, and what looks wrong",
                          [this] { return api::inspect(search_.source, search_.data); });
  inspect.add_option("SOURCE", search_.source, "A task file, or the data itself")->required();
  inspect.add_option("--data", search_.data, "The data, in place of the task's data.path");
}

void CommandLine::add_search() {
  CLI::App& search = add("search", "Find the best program that fits, and export it",
                         [this] { return interruptible(api::search, search_); });
  search.add_option("SOURCE", search_.source, "A task file, or the data itself")->required();
  add_budget(search, search_, "Cores to use (default: all)");
  add_board(search, search_.board);
  search.add_option("--data", search_.data, "The data, in place of the task's data.path");
  add_limits(search, search_);
  search.add_option("--load", search_.load, "Share of the core that the model may take, such as 10%")
      ->type_name("PERCENT");
  search.add_option("--cluster", search_.cluster, "A Dask scheduler, whose workers run the trials")
      ->type_name("ADDRESS");
  search
      .add_option("--on", search_.on,
                  "emulator (default), finalists to run the best few on the board, or board for all")
      ->type_name("emulator|finalists|board");
  add_trust(search, search_.trusts);
}

void CommandLine::add_tune() {
  CLI::App& tune = add("tune", "Find the best parameters for any command",
                       [this] { return interruptible(api::tune, tune_); });
  tune.add_option("SPACE", tune_.source, "A file of the parameters and their ranges")->required();
  tune.footer("End with -- COMMAND... It reads a JSON object of parameters, and prints its score last.");
  add_budget(tune, tune_, "Commands to run at once (default: 1)");
  tune.add_option("--trial-time", tune_.trial_time, "Time after which a trial fails (default: 1h)")
      ->type_name("TIME");
}

void CommandLine::add_study_commands() {
  CLI::App& show = add("show", "List a study's trials, its Pareto front and its best",
                       [this] { return api::show(export_.run); });
  CLI::App& predict = add("predict", "Run the best program on recordings", [this] {
    predict_.run = export_.run;
    predict_.on_warning = print_warning;
    return api::predict(predict_);
  });
  CLI::App& write = add("export", "Write a trial's program as C, or its network as .tflite",
                        [this] { return api::export_program(export_); });
  CLI::App& cross =
      add("cross-validate", "Refit the best program without each group, and score it on that group",
          [this] { return api::cross_validate(search_.source, export_.run, search_.data, export_.trial); });
  cross.add_option("SOURCE", search_.source, "The search's task file, or its data")->required();
  cross.add_option("--data", search_.data, "The data, in place of the task's data.path");
  cross.add_option("--trial", export_.trial, "A complete trial's number (default: the best)");
  for (CLI::App* command : {&show, &predict, &write, &cross})
    command->add_option("RUN", export_.run, "A search's folder")->required();
  predict.add_option("FILE", predict_.files, "Recordings in the form of the training data")->required();
  predict.add_option("--on", predict_.on, "Where to run it")
      ->type_name("host|emulator|board")
      ->capture_default_str();
  predict.add_option("--board", predict_.board, "A board, in place of the study's")->type_name("BOARD");
  predict.add_flag("--resample", predict_.resamples, "Bring recordings of another rate to the model's");
  predict.add_flag("--explain", predict_.explains, "Show the values on which each rule fired");
  predict
      .add_option("--calibrate", predict_.normal_files,
                  "Normal recordings to adapt an anomaly detector to first")
      ->allow_extra_args(false);
  add_changes(predict, predict_.changes);
  add_changes(write, export_.changes);
  add_trust(predict, predict_.trusts);
  add_trust(write, export_.trusts);
  add_destination(write, export_, "|tflite");
  write.add_option("--trial", export_.trial, "A complete trial's number (default: the best)");
}

void CommandLine::add_retune() {
  CLI::App& retune =
      add("retune", "Tune new rules, or to new aims, on the network that a search trained", [this] {
        retune_.on_warning = print_warning;
        return api::retune(retune_);
      });
  retune.add_option("SOURCE", retune_.source, "The search's task file, with the new rules or aims")
      ->required();
  retune.add_option("RUN", retune_.run, "A search's folder")->required();
  retune.add_option("--out", retune_.out, "The folder for the result (default: RUN)");
  retune.add_option("--data", retune_.data, "The data, in place of the task's data.path");
  add_limits(retune, retune_);
  add_trust(retune, retune_.trusts);
}

void CommandLine::add_compile() {
  CLI::App& compile =
      add("compile", "Turn a trained .tflite model into C", [this] { return api::compile(compile_); });
  compile.add_option("MODEL", compile_.model, "An int8 or float32 .tflite file")->required();
  add_board(compile, compile_.board)->required();
  add_destination(compile, compile_, "");
  add_limits(compile, compile_);
  compile.add_flag("--stream", compile_.streams, "Slide the model along its time axis, a frame at a time");
  compile.add_flag_callback(
      "--dump-ir", [this] { compile_.on_pass = dump_graph; },
      "Print the graph after each pass, on standard error");
}

void CommandLine::add_tracking_commands() {
  add("track", "Join MOT-format detections into tracks, with the default settings",
      [this] { return api::track(boxes_); })
      .add_option("DETECTIONS", boxes_, "A det.txt, or a sequence's folder")
      ->required();
  CLI::App& score = add("score-tracks", "Give the MOTA and IDF1 of MOT-format tracks",
                        [this] { return api::score_tracks(truth_, boxes_); });
  score.add_option("TRUTH", truth_, "A gt.txt")->required();
  score.add_option("TRACKS", boxes_, "A tracker's output")->required();
}

}  // namespace motesmith
