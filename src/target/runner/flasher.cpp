#include "target/runner/flasher.h"

#include <fmt/core.h>

#include <sstream>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "target/serial_port.h"
#include "target/toolchain.h"

namespace motesmith {
namespace {

// The tool runs in the image's folder, so no path has to survive Tcl's quoting.
constexpr const char* kFlashedFile = "firmware.bin";
constexpr double kLongestFlashingSeconds = 180;

// Returns the first line that has one of these words, in any letter case.
std::optional<std::string> line_with(const std::string& log, const std::vector<std::string>& words) {
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string& word : words) {
      if (lower_case(line).find(word) != std::string::npos) return line;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string flasher_remedy(const std::string& program) {
  return program == "openocd" ? "To measure on a board, install OpenOCD: sudo apt install openocd"
                              : "To flash a board with pyOCD, install it: pipx install pyocd";
}

Flasher::Flasher(RunnerSettings settings, const fs::path& scratch_parent)
    : settings_(std::move(settings)), scratch_(scratch_parent) {
  if (!is_on_path(settings_.flasher)) {
    throw InputError(settings_.flasher, "not on PATH", flasher_remedy(settings_.flasher));
  }
}

void Flasher::flash(const Bytes& image, const std::stop_token& cancel) const {
  scratch_.write(kFlashedFile, {reinterpret_cast<const char*>(image.data()), image.size()});
  const std::string origin = fmt::format("{:#x}", settings_.flash_origin);
  run(settings_.flasher == "openocd"
          ? openocd({fmt::format("program {} verify reset exit {}", kFlashedFile, origin)})
          : pyocd({"load", "--base-address", origin, kFlashedFile}),
      cancel);
}

void Flasher::reset(const std::stop_token& cancel) const {
  run(settings_.flasher == "openocd" ? openocd({"init", "reset run", "shutdown"}) : pyocd({"reset"}), cancel);
}

std::vector<std::string> Flasher::openocd(const std::vector<std::string>& actions) const {
  std::vector<std::string> argv{"openocd"};
  const auto add = [&](const char* flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) argv.insert(argv.end(), {flag, value});
  };
  if (!settings_.folder.empty()) add("-s", {settings_.folder});
  // OpenOCD's servers are not needed, and their ports would clash between two boards.
  add("-c", {"gdb_port disabled", "tcl_port disabled", "telnet_port disabled"});
  add("-f", settings_.config);
  if (!settings_.probe.empty()) add("-c", {"adapter serial " + settings_.probe});
  add("-c", settings_.commands);
  add("-c", actions);
  return argv;
}

std::vector<std::string> Flasher::pyocd(std::vector<std::string> action) const {
  action.insert(action.begin(), "pyocd");
  action.insert(action.end(), {"--no-wait", "--target", settings_.target});
  if (!settings_.probe.empty()) action.insert(action.end(), {"--uid", settings_.probe});
  return action;
}

void Flasher::run(const std::vector<std::string>& argv, const std::stop_token& cancel) const {
  const ProcessResult result = run_process(
      {.argv = argv, .folder = scratch_.path(), .time_limit_s = kLongestFlashingSeconds, .cancel = cancel});
  if (result.succeeded()) return;
  const std::string& program = settings_.flasher;
  if (result.end == ProcessResult::End::not_started) {
    throw InputError(program, result.describe(), flasher_remedy(program));
  }
  const std::string log = result.errors + result.output;
  if (const auto line = line_with(log, {"can't find", "invalid command name", "not recognized. use"})) {
    throw InputError(program, *line,
                     "Correct config, commands or target in the board file's [runner] table.");
  }
  if (const auto line = line_with(log, {"libusb_error_access", "access denied"})) {
    throw InputError(program, *line, "Install the probe's udev rules, or join the group that they name.");
  }
  const auto line = line_with(log, {"error", "no connected", "no target"});
  throw Disconnected(line ? fmt::format("{} says \"{}\"", program, *line)
                          : program + " " + result.describe());
}

}  // namespace motesmith
