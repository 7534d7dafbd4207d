#include "study/run_lock.h"

#include <fcntl.h>

#include "base/error.h"

namespace motesmith {
namespace {

// The children of a killed search hold its lock until they end, a moment later.
constexpr double kDyingSearchS = 1;

int open_run_folder(const fs::path& run) {
  std::error_code error;
  fs::create_directories(run, error);
  const int descriptor = open(run.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) return descriptor;
  throw InputError(run.string(), (error ? error : std::error_code(errno, std::generic_category())).message(),
                   "Give a folder that you can write to as --out.");
}

}  // namespace

RunLock::RunLock(const fs::path& run) : FileLock(open_run_folder(run), kDyingSearchS) {
  if (!is_held())
    throw InputError(run.string(), "another search is running in this folder",
                     "Wait for it, or give another folder as --out.");
}

}  // namespace motesmith
