#pragma once

#include <CLI/CLI.hpp>

#include "motesmith/motesmith.h"

namespace motesmith {

// Returns a script for bash, zsh or fish that completes the commands, flags and values of `root`.
api::Answer completion_script(const CLI::App& root, const std::string& shell);

}  // namespace motesmith
