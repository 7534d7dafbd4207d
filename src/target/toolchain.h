#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "target/board.h"
#include "target/core_kind.h"

namespace motesmith {

bool is_on_path(const std::string& program);

// It holds the compiler's message if the program failed to build.
using BuildError = std::optional<std::string>;

// A board's cross-compiler. A failure of the tool itself, rather than of the program, throws an InputError.
class Toolchain {
 public:
  explicit Toolchain(Board board) : board_(std::move(board)), family_(core_kind(board_.core).family) {}

  // Paths are relative to `folder`, which keeps scratch paths out of the messages.
  BuildError compile(const fs::path& folder, const fs::path& source, const fs::path& object) const;
  BuildError link(const fs::path& folder, const std::vector<fs::path>& objects, const fs::path& script,
                  const fs::path& image) const;

  // Builds a program that is known to be good, with the C library, and throws if that fails.
  void prove_working(const fs::path& folder) const;

  std::vector<std::string> command_line(const std::vector<std::string>& arguments) const;

  // Returns text that changes with the compiler's version, its search paths and the flags, or nothing if an
  // object may depend on more than those and its sources.
  std::optional<std::string> identity(const fs::path& folder) const;

 private:
  BuildError build(const fs::path& folder, const std::vector<std::string>& arguments) const;
  [[noreturn]] void fail(const std::string& errors) const;

  Board board_;
  const Family& family_;
};

}  // namespace motesmith
