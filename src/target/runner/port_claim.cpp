#include "target/runner/port_claim.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "target/serial_port.h"

namespace motesmith {

std::optional<fs::path> find_port(const fs::path& pattern) {
  std::vector<std::string> found;
  std::error_code absent;
  for (fs::directory_iterator entry(pattern.parent_path(), absent), end; !absent && entry != end;
       entry.increment(absent)) {
    if (fnmatch(pattern.filename().c_str(), entry->path().filename().c_str(), 0) == 0)
      found.push_back(entry->path());
  }
  if (found.empty()) return std::nullopt;
  if (found.size() == 1) return found[0];
  std::ranges::sort(found);
  throw InputError(pattern.string(), "more than one port matches: " + join(found),
                   "Give port and probe in a board file's [runner] table, as docs/hardware.md shows.");
}

PortClaim::PortClaim(const fs::path& port) : FileLock(open_port(port)) {}

}  // namespace motesmith
