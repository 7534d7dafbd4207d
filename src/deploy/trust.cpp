#include "deploy/trust.h"

#include <algorithm>

#include "base/error.h"
#include "data/text/names.h"
#include "target/board.h"

namespace motesmith {
namespace {

[[noreturn]] void refuse_to_run(const Study& study, const std::string& what) {
  throw InputError(study.place(), "this study was not made here, and " + what,
                   "That could do anything on this computer. If you trust its author, add --trust.");
}

bool has_only(std::string_view text, std::string_view others) {
  return std::ranges::all_of(text, [&](unsigned char letter) {
    return std::isalnum(letter) != 0 || others.find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

// True for flags that only choose the processor or how code is generated. Any other may name a file, a
// plug-in or a command, or put text into the code.
bool is_harmless_flag(const std::string& flag) {
  if (flag.starts_with("-m") || flag.starts_with("-std=")) return has_only(flag, "-=+._");
  if (flag.starts_with("-f")) return has_only(flag, "-") || flag.starts_with("-ffp-contract=");
  return (flag.starts_with("-O") || flag.starts_with("-g") || flag.starts_with("-D")) && has_only(flag, "-_");
}

void check_name(const Study& study, const std::string& name) {
  if (!has_only(name, "_. -"))
    refuse_to_run(study, "its program has the name " + in_quotes(name) + ", which may be code");
}

void check_graph(const Study& study, const Graph& graph) {
  for (const Value& node : schedule(graph)) {
    if (node->attributes.contains("source")) refuse_to_run(study, "its program holds C of its author's own");
    check_name(study, node->name);
    if (node->body) check_graph(study, *node->body);
  }
}

}  // namespace

void check_program_may_run(const Study& study, const Program& program, const ExportOptions& options) {
  if (study.is_trusted()) return;
  for (const Entry& entry : program.entries) {
    check_name(study, entry.name);
    check_graph(study, entry.graph);
  }

  for (const auto& [name, place] : options.result_macros) check_name(study, name);
  for (const std::string& name : options.fix_values) check_name(study, name);
}

void check_board_may_run(const Study& study, bool is_physical) {
  const std::string file = study.setup().program.value().board;
  if (study.is_trusted() || !is_board_path(file) || !is_taken(file)) return;
  if (is_physical) refuse_to_run(study, "its board file " + file + " says how to flash the board");
  for (const std::string& flag : load_board(file).compiler_flags) {
    if (!is_harmless_flag(flag))
      refuse_to_run(study, "its board file " + file + " has the compiler flag " + in_quotes(flag));
  }
}

}  // namespace motesmith
