#include "target/toolchain.h"

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/error.h"
#include "base/process.h"
#include "target/device.h"

namespace motesmith {
namespace {

constexpr const char* kGoodProgram = R"(
#include <math.h>
#include <string.h>
float probe(float *values, size_t bytes) { return floorf(*(float *)memset(values, 1, bytes)); }
)";

// GCC's driver reports under its own name only a bad option, or a pass that is missing or was killed.
bool driver_complained(const std::string& compiler, const std::string& errors) {
  const std::string lines = "\n" + errors;
  return lines.find(fmt::format("\n{}: ", compiler)) != std::string::npos ||
         lines.find("\ncollect2: fatal error") != std::string::npos;
}

// A small program may still build when the disk is too full for a larger one, so only the message shows that.
void check_room(const fs::path& folder, const std::string& errors) {
  for (const char* reason :
       {"No space left on device", "Disk quota exceeded", "File too large", "File size limit exceeded",
        "Input/output error", "Read-only file system", "out of memory", "memory exhausted"}) {
    if (errors.find(reason) == std::string::npos) continue;
    throw InputError(folder.string(), fmt::format("the compiler cannot work here: {}", reason),
                     "Free disk space and memory, or set TMPDIR to another folder.");
  }
}

}  // namespace

bool is_on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path ? path : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((fs::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

bool has_toolchain(const Board& board) { return is_on_path(core_kind(board.core).family.compiler); }

BuildError Toolchain::compile(const fs::path& folder, const fs::path& source, const fs::path& object) const {
  return build(folder, {"-c", source, "-o", object});
}

BuildError Toolchain::link(const fs::path& folder, const std::vector<fs::path>& objects,
                           const fs::path& script, const fs::path& image) const {
  std::vector<std::string> arguments(objects.begin(), objects.end());
  // Without --nmagic, an image that does not start on a page would have the ELF header before it.
  arguments.insert(arguments.end(), {"-T", script, "-Wl,--gc-sections,--nmagic", "-lm", "-o", image});
  return build(folder, arguments);
}

std::optional<std::string> Toolchain::identity(const fs::path& folder) const {
  // The compiler runs in a scratch folder, so a flag that names a file has a slash. That file may change.
  const auto names_file = [](const std::string& flag) { return flag.find('/') != std::string::npos; };
  if (std::ranges::any_of(board_.compiler_flags, names_file)) return std::nullopt;
  const std::vector<std::string> argv = command_line({"-v", "-E", "-xc", "/dev/null"});
  const ProcessResult result = run_process(compiler_command(argv, folder));
  if (!result.succeeded()) return std::nullopt;
  return fmt::format("{}\n{}", fmt::join(argv, "\n"), result.errors);
}

void Toolchain::prove_working(const fs::path& folder) const {
  const TemporaryFolder scratch(folder);
  scratch.write("probe.c", kGoodProgram);
  const ProcessResult result =
      run_tool(compiler_command(command_line({"probe.c", "-Wl,--entry=probe", "-lm"}), scratch.path()),
               family_.compiler_remedy());
  if (result.succeeded()) return;
  check_room(folder, result.errors);
  fail(result.errors);
}

std::vector<std::string> Toolchain::command_line(const std::vector<std::string>& arguments) const {
  std::vector<std::string> argv{
      family_.compiler,  "-std=c99",           "-O2",           "-ffunction-sections",
      "-fdata-sections", family_.library_flag, "-nostartfiles", "-pipe"};
  argv.insert(argv.end(), board_.compiler_flags.begin(), board_.compiler_flags.end());
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return argv;
}

BuildError Toolchain::build(const fs::path& folder, const std::vector<std::string>& arguments) const {
  const ProcessResult result =
      run_tool(compiler_command(command_line(arguments), folder), family_.compiler_remedy());
  if (result.succeeded()) return std::nullopt;
  check_room(folder, result.errors);
  if (driver_complained(family_.compiler, result.errors)) fail(result.errors);
  // A missing C library looks just like a mistake in the program, so the toolchain is tested first.
  prove_working(folder);
  return result.errors;
}

void Toolchain::fail(const std::string& errors) const {
  throw InputError(
      family_.compiler,
      fmt::format("cannot build for {}: {}", board_.name, errors.substr(0, errors.find('\n'))),
      fmt::format("{}\n  If it is installed, check the board's compiler_flags, and free memory and "
                  "disk space.",
                  family_.compiler_remedy()));
}

}  // namespace motesmith
