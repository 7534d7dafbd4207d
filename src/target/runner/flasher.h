#pragma once

#include <stop_token>
#include <string>

#include "base/bytes.h"
#include "target/runner/settings.h"

namespace motesmith {

// Returns instructions for installing "openocd" or "pyocd".
std::string flasher_remedy(const std::string& program);

// Flashes and resets a board with OpenOCD or pyOCD. A failure that only the user's settings can explain is an
// InputError. Any other throws Disconnected with the tool's own message, since a pulled cable can show in
// countless ways.
class Flasher {
 public:
  // Throws an InputError if the program is not installed.
  Flasher(RunnerSettings settings, const fs::path& scratch_parent);

  // Both leave the board running from reset.
  void flash(const Bytes& image, const std::stop_token& cancel) const;
  void reset(const std::stop_token& cancel) const;

 private:
  std::vector<std::string> openocd(const std::vector<std::string>& actions) const;
  std::vector<std::string> pyocd(std::vector<std::string> action) const;
  void run(const std::vector<std::string>& argv, const std::stop_token& cancel) const;

  RunnerSettings settings_;
  TemporaryFolder scratch_;
};

}  // namespace motesmith
