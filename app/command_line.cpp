#include "app/command_line.h"

#include "app/completion.h"
#include "app/help_examples.h"

namespace motesmith {

CommandLine::CommandLine() {
  app_.set_version_flag("--version", api::version());
  app_.add_flag("--json")->description("Print one JSON object on standard output");
  app_.require_subcommand(1);
  add_data_commands();
  add_search();
  add_tune();
  add_study_commands();
  add_retune();
  add_compile();
  add_tracking_commands();
  add_energy_commands();
  add_setup_commands();
  add_examples(app_);
}

std::optional<api::Answer> CommandLine::run(int argc, char** argv) {
  try {
    // The words after "--" belong to the tuned command, and are passed to it unchanged.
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

CLI::App& CommandLine::add(const char* name, const char* summary, const std::function<api::Answer()>& action,
                           CLI::App* parent) {
  CLI::App* command =
      (parent ? *parent : app_).add_subcommand(name, summary)->callback([this, action] { action_ = action; });
  command->add_flag("--json")->description("Print one JSON object on standard output");
  return *command;
}

void CommandLine::add_setup_commands() {
  add("boards", "List the built-in boards", api::boards);
  add("doctor", "Check the tools that a search needs", api::doctor);
  add("completion", "Print a script that completes these commands in a shell",
      [this] { return completion_script(app_, shell_); })
      .add_option("SHELL", shell_, "The shell")
      ->type_name("bash|zsh|fish")
      ->required();
}

}  // namespace motesmith
