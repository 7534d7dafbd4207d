#pragma once

#include <string>
#include <vector>

namespace motesmith {

// Runs a shell script if this process ends while the object lives, even by SIGKILL. The shell waits in its
// own session for a pipe to close, so it needs no signal handler and works inside any host program. If no
// shell can be started, it does nothing.
class Janitor {
 public:
  // The script gets `folder` as $FOLDER, and `arguments` as "$@".
  Janitor(const std::string& script, const std::string& folder, const std::vector<std::string>& arguments);
  ~Janitor();
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;

 private:
  int shell_ = 0, pipe_ = -1;
};

}  // namespace motesmith
