#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.h"

namespace motesmith {

struct Command {
  std::vector<std::string> argv;  // No shell is involved. The program is looked up on PATH.
  fs::path folder;                // This is the working directory. If it is empty, ours is used.
  std::string input;              // It is fed to the standard input.
  double time_limit_s = 600;
  std::stop_token cancel;                // A stop request kills the process, and throws Cancelled.
  std::vector<std::string> environment;  // Each is NAME=value, and is added to our environment.
  size_t kept_bytes = SIZE_MAX;          // Only this many bytes are kept from the end of each output stream.
};

struct ProcessResult {
  enum class End { exited, signalled, timed_out, not_started };

  End end = End::exited;
  int code = 0;  // It is the exit status, the signal, or the errno that kept the program from starting.
  std::string output, errors;

  bool succeeded() const { return end == End::exited && code == 0; }
  // Returns words to follow the program's name, such as "exited with status 1".
  std::string describe() const;
};

// Runs a program to its end, from any thread. It gets its own process group, so that a Ctrl-C meant for us
// cannot look like its failure. It is killed if this process dies, and its children are killed when it ends.
ProcessResult run_process(const Command& command);

// Runs a tool that Motesmith depends on. Only its exit status says anything about its input, so if it is
// missing, killed or out of time, this throws an InputError with `remedy`.
ProcessResult run_tool(const Command& command, const std::string& remedy);

// Returns a command that runs in `scratch`, keeps its temporary files there, and prints its messages in
// English.
Command compiler_command(std::vector<std::string> argv, const fs::path& scratch);

// Starts a program that outlives the call, in its own session so that Ctrl-C does not reach it. It reads the
// descriptor `input`, and writes to the file `log`. Returns its process id, or throws std::system_error.
int start_detached(const std::vector<std::string>& argv, char* const* environment, int input,
                   const fs::path& log);

// Returns a null-terminated list for exec. The pointers refer into `words`.
std::vector<char*> c_strings(const std::vector<std::string>& words);

// Returns the number of cores that this process may run on.
int available_cores();

}  // namespace motesmith
