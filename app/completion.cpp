#include "app/completion.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace motesmith {
namespace {

using namespace fmt::literals;

// The completions for one position on the command line.
struct Offer {
  std::vector<std::string> words;
  bool takes_files = false;
};

struct Flag {
  std::string name, summary;
  std::optional<Offer> value;
};

struct Command {
  std::string path;  // It looks like "motesmith/energy/train".
  std::vector<Flag> flags;
  Offer arguments;  // For a command with subcommands, these are their names.
};

Offer offer_for(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  if (type == "BOARD") return {api::boards_known(), true};
  if (type == "STRATEGY") return {api::strategies_known()};
  if (type.find('|') != std::string::npos) return {CLI::detail::split(type, '|')};
  return {{}, type == "TEXT"};
}

void gather_commands(const CLI::App& app, const std::string& path, std::vector<Command>& commands) {
  Command command{path};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional()) command.arguments = offer_for(*option);
    for (const std::string& name : option->get_lnames()) {
      command.flags.push_back({name, option->get_description()});
      if (option->get_items_expected_max() > 0) command.flags.back().value = offer_for(*option);
    }
  }
  const std::vector<const CLI::App*> below = app.get_subcommands({});
  std::ranges::transform(below, std::back_inserter(command.arguments.words), &CLI::App::get_name);
  commands.push_back(command);
  for (const CLI::App* next : below) gather_commands(*next, path + "/" + next->get_name(), commands);
}

// Both bash and zsh run this. It takes the words before the cursor and the one at it.
constexpr const char* kOffers = R"(_motesmith_offers() {{
  local word at=motesmith previous= current=$1
  shift
  for word in "$@"; do
    case "$at/$word" in {paths}) at=$at/$word ;; esac
    [[ $word == = ]] || previous=$word
  done
  choices= files=
  case "$at $previous" in
{values}    *)
      case "$at $current" in
{arguments}      esac ;;
  esac
}}
)";

constexpr const char* kBash = R"(# Completes motesmith in bash.
{offers}
_motesmith() {{
  local choices files current=${{COMP_WORDS[COMP_CWORD]#=}}
  _motesmith_offers "$current" "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
  [[ -n $files ]] || compopt +o default 2>/dev/null
  return 0
}}

complete -o default -F _motesmith motesmith
)";

constexpr const char* kZsh = R"(#compdef motesmith
{offers}
_motesmith() {{
  local choices files
  local -a before=("${{(@)words[2,CURRENT-1]}}")
  compset -P 1 '--*=' && before+=("${{IPREFIX%=}}")
  _motesmith_offers "$PREFIX" "${{before[@]}}"
  compadd -- ${{=choices}} || {{ [[ -n $files ]] && _files }}
}}

# It is either loaded from fpath, at the first completion, or sourced.
if [[ $funcstack[1] == _motesmith ]]; then _motesmith "$@"; else compdef _motesmith motesmith; fi
)";

constexpr const char* kFish = R"(# Completes motesmith in fish.
function __motesmith_at
    set -l at motesmith
    for word in (commandline -opc)[2..-1]
        contains -- $at/$word {paths}; and set at $at/$word
    end
    test $at = $argv[1]
end

complete -c motesmith -f
{rules})";

std::string paths_of(const std::vector<Command>& commands, std::string_view separator) {
  std::vector<std::string> paths(commands.size());
  std::ranges::transform(commands, paths.begin(), &Command::path);
  return fmt::to_string(fmt::join(paths, separator));
}

std::string offers_function(const std::vector<Command>& commands) {
  const auto setting = [](const Offer& offer) {
    return fmt::format("choices='{}'{} ;;\n", fmt::join(offer.words, " "),
                       offer.takes_files ? " files=1" : "");
  };
  std::string values, arguments;
  for (const Command& command : commands) {
    Offer flags;
    for (const Flag& flag : command.flags) {
      flags.words.push_back("--" + flag.name);
      if (flag.value)
        values += fmt::format("    '{} --{}') {}", command.path, flag.name, setting(*flag.value));
    }
    arguments += fmt::format("        '{0} -'*) {1}        '{0} '*) {2}", command.path, setting(flags),
                             setting(command.arguments));
  }
  return fmt::format(fmt::runtime(kOffers), "paths"_a = paths_of(commands, " | "), "values"_a = values,
                     "arguments"_a = arguments);
}

std::string fish_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return word + "'";
}

std::string fish_script(const std::vector<Command>& commands) {
  const auto offered = [](const Offer& offer) {
    return (offer.takes_files ? " -F" : " -f") +
           (offer.words.empty() ? "" : fmt::format(" -a '{}'", fmt::join(offer.words, " ")));
  };
  std::string rules;
  for (const Command& command : commands) {
    const std::string rule = fmt::format("complete -c motesmith -n '__motesmith_at {}'", command.path);
    rules += rule + offered(command.arguments) + "\n";
    for (const Flag& flag : command.flags) {
      rules += fmt::format("{} -l {} -d {}{}\n", rule, flag.name, fish_word(flag.summary),
                           flag.value ? " -r" + offered(*flag.value) : "");
    }
  }
  return fmt::format(fmt::runtime(kFish), "paths"_a = paths_of(commands, " "), "rules"_a = rules);
}

}  // namespace

api::Answer completion_script(const CLI::App& root, const std::string& shell) {
  if (shell != "bash" && shell != "zsh" && shell != "fish")
    throw InputError("motesmith completion", "there is no script for \"" + shell + "\"",
                     "Use bash, zsh or fish.");
  std::vector<Command> commands;
  gather_commands(root, root.get_name(), commands);
  const std::string script = shell == "fish" ? fish_script(commands)
                                             : fmt::format(fmt::runtime(shell == "bash" ? kBash : kZsh),
                                                           "offers"_a = offers_function(commands));
  return {nlohmann::ordered_json{{"version", 1}, {"script", script}}.dump(), script};
}

}  // namespace motesmith
