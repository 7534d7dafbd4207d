#include <malloc.h>

#include <CLI/CLI.hpp>
#include <atomic>
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/progress_display.h"
#include "motesmith/motesmith.h"

namespace motesmith {
namespace {

enum ExitStatus { kDone = 0, kOurFault = 1, kBadInput = 2, kNothingFits = 3 };

std::atomic<bool> interrupted = false;

void warn(const std::string& warning) { std::cerr << "warning: " << warning << "\n"; }

void dump_graph(const std::string& pass, const std::string& graph) {
  std::cerr << "== " << pass << "\n" << graph;
}

// The first Ctrl-C ends the search with its best so far, and a second ends the program.
template <class Options>
api::Answer interruptible(api::Answer (*search)(const Options&), Options options) {
  struct sigaction action {};
  action.sa_handler = [](int) {
    interrupted = true;
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Trials free tables of many sizes. Left to adapt its threshold, glibc would keep most of that memory.
  mallopt(M_MMAP_THRESHOLD, 512 * 1024);
  const ProgressDisplay display;
  options.on_warning = warn;
  options.on_progress = [&](const api::Progress& progress) {
    display.show(progress);
    return !interrupted;
  };
  return search(options);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", api::version());
    app_.add_flag("--json")->description("Print one JSON object on standard output");
    app_.require_subcommand(1);
    add_data_commands();
    add_search();
    add_tune();
    add_study_commands();
    add_compile();
    add_tracking_commands();
    add_energy_commands();
    add("cluster-worker", "Run trials for a Dask worker", [] {
      api::work_for_cluster();
      return api::Answer();
    }).group("");
    add("boards", "List the built-in boards", api::boards);
    add("doctor", "Check the tools that a search needs", api::doctor);
  }

  // Nothing if the arguments only asked for help or the version.
  std::optional<api::Answer> run(int argc, char** argv) {
    try {
      // The words after "--" are the command's, and go to it untouched.
      const bool tunes = std::count(argv, argv + std::min(argc, 3), std::string_view("tune")) > 0;
      char** const end = tunes ? std::find(argv, argv + argc, std::string_view("--")) : argv + argc;
      if (end != argv + argc) tune_.command.assign(end + 1, argv + argc);
      app_.parse(static_cast<int>(end - argv), argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      const CLI::App* chosen = &app_;
      std::string command = "motesmith";
      while (!chosen->get_subcommands().empty()) {
        chosen = chosen->get_subcommands()[0];
        command += " " + chosen->get_name();
      }
      const bool is_unknown = chosen->get_require_subcommand_min() > 0 && !chosen->remaining().empty();
      throw InputError(command,
                       is_unknown ? "there is no command \"" + chosen->remaining()[0] + "\"" : error.what(),
                       "Run `" + command + " --help`.");
    }
    return action_();
  }

 private:
  CLI::App& add(const char* name, const char* summary, const std::function<api::Answer()>& action,
                CLI::App* parent = nullptr) {
    CLI::App* command = (parent ? *parent : app_).add_subcommand(name, summary)->callback([this, action] {
      action_ = action;
    });
    command->add_flag("--json")->description("Print one JSON object on standard output");
    return *command;
  }

  void add_data_commands() {
    CLI::App& init = add("init", "Write a commented task file from what the data shows", [this] {
      return api::init(search_.source, search_.board.value_or(""), task_file_);
    });
    init.add_option("DATA", search_.source, "A folder of recordings, or one file")->required();
    init.add_option("--board", search_.board, "A board's name, or the path of a board file");
    init.add_option("--out", task_file_, "The file to write")->capture_default_str();

    CLI::App& inspect = add("inspect", "Say what was read, and what looks wrong",
                            [this] { return api::inspect(search_.source, search_.data); });
    inspect.add_option("SOURCE", search_.source, "A task file, or the data itself")->required();
    inspect.add_option("--data", search_.data, "The data, in place of the task's data.path");
  }

  void add_search() {
    CLI::App& search = add("search", "Find the best program that fits, and export it",
                           [this] { return interruptible(api::search, search_); });
    search.add_option("SOURCE", search_.source, "A task file, or the data itself")->required();
    add_budget(search, search_, "Cores to use (default: all)");
    search.add_option("--board", search_.board, "A board's name, or the path of a board file");
    search.add_option("--data", search_.data, "The data, in place of the task's data.path");
    add_limits(search, search_);
    search.add_option("--cluster", search_.cluster,
                      "A Dask scheduler's address, whose workers run the trials");
    search.add_option("--on", search_.on,
                      "emulator (default), finalists to run the best few on the board, or board for all");
  }

  void add_tune() {
    CLI::App& tune = add("tune", "Find the best parameters for any command",
                         [this] { return interruptible(api::tune, tune_); });
    tune.add_option("SPACE", tune_.source, "A file of the parameters and their ranges")->required();
    tune.footer("End with -- COMMAND... It reads a JSON object of parameters, and prints its score last.");
    add_budget(tune, tune_, "Commands to run at once (default: 1)");
    tune.add_option("--trial-time", tune_.trial_time, "Time after which a trial fails (default: 1h)");
  }

  static void add_budget(CLI::App& command, api::StudyOptions& options, const char* jobs_help) {
    command.add_option("--out", options.out, "The folder for the study and its results")->required();
    command.add_option("--time", options.time, "Wall time for this whole call, such as 2m");
    command.add_option("--trials", options.trials, "Trials in the whole study");
    command.add_option("--seed", options.seed, "The search's seed");
    command.add_option("--jobs", options.jobs, jobs_help);
    command.add_option("--strategy", options.strategy,
                       "bayes (default), mango, evolution, tuner, reinforce, progressive, random or grid");
    command.add_option("--start-from", options.start_from, "An earlier study's folder, to learn from");
  }

  template <class Options>
  static void add_limits(CLI::App& command, Options& options) {
    command.add_option("--ram", options.ram, "RAM that the model may use, such as 16KiB");
    command.add_option("--flash", options.flash, "Flash that the model may use, such as 64KiB");
    command.add_option("--latency", options.latency, "Time that one run may take, such as 5ms");
    command.add_option("--energy", options.energy, "Energy that one run may take, such as 200uJ");
  }

  void add_compile() {
    CLI::App& compile =
        add("compile", "Turn a trained .tflite model into C", [this] { return api::compile(compile_); });
    compile.add_option("MODEL", compile_.model, "An int8 or float32 .tflite file")->required();
    compile.add_option("--board", compile_.board, "A board's name, or the path of a board file")->required();
    compile.add_option("--out", compile_.out, "The folder to write")->required();
    compile.add_option("--name", compile_.name, "The prefix of every file and symbol")->capture_default_str();
    add_limits(compile, compile_);
    compile.add_flag_callback(
        "--dump-ir", [this] { compile_.on_pass = dump_graph; },
        "Print the graph after each pass, on standard error");
  }

  void add_tracking_commands() {
    add("track", "Join MOT-format detections into tracks, with the usual settings",
        [this] { return api::track(boxes_); })
        .add_option("DETECTIONS", boxes_, "A det.txt, or a sequence's folder")
        ->required();
    CLI::App& score = add("score-tracks", "Give the MOTA and IDF1 of MOT-format tracks",
                          [this] { return api::score_tracks(truth_, boxes_); });
    score.add_option("TRUTH", truth_, "A gt.txt")->required();
    score.add_option("TRACKS", boxes_, "A tracker's output")->required();
  }

  void add_energy_commands() {
    CLI::App* energy = app_.add_subcommand("energy", "Collect energies, and train or ask an estimator")
                           ->require_subcommand(1);
    CLI::App& collect = add(
        "collect", "Run random programs, and add their energies to a data set",
        [this] { return interruptible(api::collect_energy, collect_); }, energy);
    collect.add_option("SOURCE", collect_.source, "A task whose programs to draw (default: muNAS's space)");
    collect.add_option("--out", collect_.out, "The data set to start or extend, as JSON Lines")->required();
    collect.add_option("--board", collect_.board, "A board's name, or the path of a board file");
    collect.add_option("--on", collect_.on, "emulator, or board for its meter")->capture_default_str();
    collect.add_option("--rows", collect_.rows, "Rows in the whole data set")->capture_default_str();
    collect.add_option("--time", collect_.time, "Wall time for this call, such as 8h");
    collect.add_flag("--guided", collect_.is_guided,
                     "Choose the programs that the estimator is least sure of");
    collect.add_option("--input", collect_.input, "With no task: the input's shape (default: 32x32x3)");
    collect.add_option("--classes", collect_.classes, "With no task: the outputs (default: 10)");
    collect.add_option("--data", collect_.data, "The data, in place of the task's data.path");
    collect.add_option("--ram", collect_.ram, "RAM that a program may use");
    collect.add_option("--flash", collect_.flash, "Flash that a program may use");
    collect.add_option("--latency", collect_.latency,
                       "Time that a program may take (default with no task: 1s)");

    CLI::App& train = add(
        "train", "Train an estimator, with 5-fold cross-validation",
        [this] { return api::train_energy(training_); }, energy);
    train.add_option("DATA", training_.data, "Data sets of one board")->required();
    train.add_option("--out", training_.out, "The estimator's file")->required();
    train.add_option("--from", training_.from, "Another board's estimator, to fine-tune");
    train.add_option("--epochs", training_.epochs, "Passes over the rows (default: by their number)");
    for (const auto& [command, seed, jobs] : {std::tuple(&collect, &collect_.seed, &collect_.jobs),
                                              std::tuple(&train, &training_.seed, &training_.jobs)}) {
      command->add_option("--seed", *seed, "The seed")->capture_default_str();
      command->add_option("--jobs", *jobs, "Cores to use (default: all)");
    }

    CLI::App& predict = add(
        "predict", "Estimate a program's energy, with an interval",
        [this] { return api::predict_energy(estimate_); }, energy);
    predict
        .add_option("WHAT", estimate_.subject, "A .tflite file, a search's folder, or a data set to test on")
        ->required();
    predict.add_option("--trial", estimate_.trial, "A complete trial's number (default: the best)");
    predict.add_option("--board", estimate_.board, "A board's name, or the path of a board file");
    predict.add_option("--estimator", estimate_.estimator, "An estimator, in place of the board's");
    add_measure(energy);
  }

  void add_measure(CLI::App* energy) {
    CLI::App& measure = add(
        "measure", "Find the energy of an inference in a recorded trace",
        [this] { return api::measure_energy(trace_); }, energy);
    measure.add_option("TRACE", trace_.trace, "A CSV file of the current and the marker pin")->required();
    measure.add_option("--volts", trace_.volts, "The supply, unless a column has it");
    measure.add_option("--rate-hz", trace_.rate_hz, "The sample rate, in place of a time column");
    measure.add_option("--shunt-ohms", trace_.shunt_ohms,
                       "The resistor, if the current is a voltage across one");
    for (const auto& [flag, column] : {std::pair("--time-column", &trace_.time_column),
                                       std::pair("--current-column", &trace_.current_column),
                                       std::pair("--voltage-column", &trace_.voltage_column),
                                       std::pair("--marker-column", &trace_.marker_column)})
      measure.add_option(flag, *column, "Its heading, or its number from 1");
    measure.add_option("--time-unit", trace_.time_unit, "Such as ms, if the heading has none");
    measure.add_option("--current-unit", trace_.current_unit, "Such as uA, if the heading has none");
  }

  void add_study_commands() {
    CLI::App& show = add("show", "List a study's trials, its Pareto front and its best",
                         [this] { return api::show(export_.run); });
    CLI::App& predict = add("predict", "Run the best program on recordings", [this] {
      predict_.run = export_.run;
      return api::predict(predict_);
    });
    CLI::App& write =
        add("export", "Write a trial's program as C", [this] { return api::export_program(export_); });
    CLI::App& cross =
        add("cross-validate", "Refit the best program without each group, and score it on that group",
            [this] { return api::cross_validate(search_.source, export_.run, search_.data, export_.trial); });
    cross.add_option("SOURCE", search_.source, "The search's task file, or its data")->required();
    cross.add_option("--data", search_.data, "The data, in place of the task's data.path");
    cross.add_option("--trial", export_.trial, "A complete trial's number (default: the best)");
    for (CLI::App* command : {&show, &predict, &write, &cross})
      command->add_option("RUN", export_.run, "A search's folder")->required();
    predict.add_option("FILE", predict_.files, "Recordings in the form of the training data")->required();
    predict.add_option("--on", predict_.on, "host, emulator or board")->capture_default_str();
    predict.add_option("--board", predict_.board, "A board, in place of the study's");
    predict.add_flag("--resample", predict_.resamples, "Bring recordings of another rate to the model's");
    predict.add_flag("--explain", predict_.explains, "Say on what values each rule fired");
    write.add_option("--out", export_.out, "The folder to write")->required();
    write.add_option("--trial", export_.trial, "A complete trial's number (default: the best)");
    write.add_option("--format", export_.format, "c, or tflite for the network alone")->capture_default_str();
    write.add_option("--name", export_.name, "The prefix of every file and symbol")->capture_default_str();
  }

  CLI::App app_{"Motesmith: sensor recordings in, verified microcontroller C out.", "motesmith"};
  std::function<api::Answer()> action_;
  api::SearchOptions search_;
  api::TuneOptions tune_;
  api::ExportOptions export_;
  api::CompileOptions compile_;
  api::Path task_file_ = "task.toml", boxes_, truth_;
  api::PredictOptions predict_{.on_warning = warn};
  api::CollectOptions collect_;
  api::EstimatorTraining training_;
  api::EstimateOptions estimate_;
  api::TraceOptions trace_;
};

int run(int argc, char** argv) {
  // A write past `ulimit -f` then fails with a message, like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Known before parsing, so that a mistake in the arguments is answered in JSON too.
  const bool wants_json =
      std::count(argv, std::find(argv, argv + argc, std::string_view("--")), std::string_view("--json")) > 0;
  const auto fail = [&](ExitStatus status, const std::string& message) {
    std::cerr << "error: " << message << "\n";
    const nlohmann::ordered_json object{{"version", 1}, {"error", message}};
    if (wants_json)
      std::cout << object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << "\n";
    return status;
  };
  try {
    const std::optional<api::Answer> answer = CommandLine().run(argc, argv);
    if (!answer) return kDone;
    std::ranges::for_each(answer->warnings, warn);
    std::cout << (wants_json ? answer->json + "\n" : answer->text) << std::flush;
    if (!std::cout) throw InputError("standard output", "writing failed", "Check that its disk has room.");
    return answer->ok ? kDone : kBadInput;
  } catch (const InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(kBadInput, InputError(error.path1().string(), error.code().message(),
                                      "Check the path and its permissions.")
                               .what());
  } catch (const NothingFits& error) {
    return fail(kNothingFits, error.what());
  } catch (const std::exception& error) {
    return fail(kOurFault, std::string("a fault in Motesmith: ") + error.what() +
                               "\n  Please report it, with the command.");
  }
}

}  // namespace
}  // namespace motesmith

int main(int argc, char** argv) try { return motesmith::run(argc, argv); } catch (...) {
  return motesmith::kOurFault;
}
