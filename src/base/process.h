#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.h"

namespace motesmith {

struct Command {
  std::vector<std::string> argv;  // no shell reads it; the program is looked up on PATH
  fs::path folder;                // where it runs; empty for the current folder
  std::string input;              // its standard input
  double time_limit_s = 600;
  std::stop_token cancel;                // kills it, and throws Cancelled
  std::vector<std::string> environment;  // each NAME=value, on top of ours
  size_t kept_bytes = SIZE_MAX;          // of the end of its output, and as many of its errors
};

struct ProcessResult {
  enum class End { exited, signalled, timed_out, not_started };

  End end = End::exited;
  int code = 0;  // the exit status, the signal, or the errno that kept it from starting
  std::string output, errors;

  bool succeeded() const { return end == End::exited && code == 0; }
  // To follow the program's name: "exited with status 1".
  std::string describe() const;
};

// Runs a program to its end, from any thread. It gets a process group of its own, so a Ctrl-C meant for
// us cannot look like its failure. It dies with us, and whatever it started ends when it does.
ProcessResult run_process(const Command& command);

// For a tool that we depend on, whose exit status is the only failure that says anything about its input.
// If it is missing, killed or out of time, throws an InputError with `remedy`.
ProcessResult run_tool(const Command& command, const std::string& remedy);

// For a compiler: its own temporary files go with `scratch`, where it runs, and its messages are in English.
Command compiler_command(std::vector<std::string> argv, const fs::path& scratch);

// Starts a program that outlasts the call, in a session of its own and so out of reach of Ctrl-C. It reads
// the descriptor `input`, and writes to the file `log`. Gives its id, or throws std::system_error.
int start_detached(const std::vector<std::string>& argv, char* const* environment, int input,
                   const fs::path& log);

// As exec takes them, with a null at the end. They point into `words`.
std::vector<char*> c_strings(const std::vector<std::string>& words);

// That this process may run on.
int available_cores();

}  // namespace motesmith
