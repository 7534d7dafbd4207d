#pragma once

#include <CLI/CLI.hpp>

#include "motesmith/motesmith.h"

namespace motesmith {

// The tree of commands and their flags, from which help and shell completion are generated.
//
// A value's type name says how it is completed. BOARD, STRATEGY and "a|b" complete to their words, TEXT
// completes to files, and any other is not completed.
class CommandLine {
 public:
  CommandLine();

  // Runs the command. Returns nothing if the arguments only asked for help or the version.
  std::optional<api::Answer> run(int argc, char** argv);

 private:
  CLI::App& add(const char* name, const char* summary, const std::function<api::Answer()>& action,
                CLI::App* parent = nullptr);
  void add_data_commands();
  void add_search();
  void add_tune();
  void add_study_commands();
  void add_retune();
  void add_compile();
  void add_tracking_commands();
  void add_energy_commands();
  void add_measure(CLI::App* energy);
  void add_setup_commands();

  CLI::App app_{"Motesmith: sensor recordings in, verified microcontroller C out.", "motesmith"};
  std::function<api::Answer()> action_;
  api::SearchOptions search_;
  api::TuneOptions tune_;
  api::ExportOptions export_;
  api::RetuneOptions retune_;
  api::CompileOptions compile_;
  api::Path task_file_ = "task.toml", boxes_, truth_;
  api::PredictOptions predict_;
  api::CollectOptions collect_;
  api::EstimatorTraining training_;
  api::EstimateOptions estimate_;
  api::TraceOptions trace_;
  std::string shell_;
};

template <class Name>
CLI::Option* add_board(CLI::App& command, Name& board) {
  return command.add_option("--board", board, "A board's name, or the path of a board file")
      ->type_name("BOARD");
}

inline void add_trust(CLI::App& command, bool& trusts) {
  command.add_flag("--trust", trusts, "Let a study that came from elsewhere run its code");
}

}  // namespace motesmith
