#pragma once

#include <optional>

#include "base/files.h"

namespace motesmith {

// The port that `pattern` names, if it is there. Its last part may have wildcards; two matches are an
// InputError.
std::optional<fs::path> find_port(const fs::path& pattern);

// One user of a board at a time, among threads and processes. The lock is on the port's device, so it holds
// under any of the port's names, leaves no file, and ends with its process.
class PortClaim {
 public:
  // Does not wait. Throws as SerialPort does.
  explicit PortClaim(const fs::path& port);
  ~PortClaim();
  PortClaim(const PortClaim&) = delete;
  PortClaim& operator=(const PortClaim&) = delete;

  bool is_held() const { return is_held_; }

 private:
  int descriptor_;
  bool is_held_;
};

}  // namespace motesmith
