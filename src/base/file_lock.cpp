#include "base/file_lock.h"

#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

namespace motesmith {

FileLock::FileLock(int descriptor, double timeout_s) : descriptor_(descriptor) {
  constexpr double kPollS = 0.05;
  for (int poll = 0; flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++poll) {
    if (poll * kPollS >= timeout_s) {
      is_held_ = false;
      return;
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(kPollS));
  }
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace motesmith
