#pragma once

#include <CLI/CLI.hpp>

namespace motesmith {

// Appends examples to the help of `command` and of each of its subcommands. `words` are the arguments that
// select `command`.
void add_examples(CLI::App& command, const std::string& words = "motesmith");

}  // namespace motesmith
