#pragma once

#include <optional>

#include "base/file_lock.h"
#include "base/files.h"

namespace motesmith {

// Returns the port that `pattern` names, if it exists. The last component may have wildcards, and two matches
// are an InputError.
std::optional<fs::path> find_port(const fs::path& pattern);

// Locks a board's port, so that it has one user at a time. It does not wait, and throws as SerialPort does.
struct PortClaim : FileLock {
  explicit PortClaim(const fs::path& port);
};

}  // namespace motesmith
