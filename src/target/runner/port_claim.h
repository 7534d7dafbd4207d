#pragma once

#include <optional>

#include "base/file_lock.h"
#include "base/files.h"

namespace motesmith {

// The port that `pattern` names, if it is there. Its last part may have wildcards; two matches are an
// InputError.
std::optional<fs::path> find_port(const fs::path& pattern);

// One user of a board at a time. Does not wait, and throws as SerialPort does.
struct PortClaim : FileLock {
  explicit PortClaim(const fs::path& port);
};

}  // namespace motesmith
