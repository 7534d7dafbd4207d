#pragma once

#include <CLI/CLI.hpp>

namespace motesmith {

// Ends the help of `command`, and of each command below it, with examples. `words` are those that lead to it.
void add_examples(CLI::App& command, const std::string& words = "motesmith");

}  // namespace motesmith
