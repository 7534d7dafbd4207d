#pragma once

#include "base/file_lock.h"
#include "base/files.h"

namespace motesmith {

// Creates a search's folder, and keeps other searches out of it. Throws an InputError if one is there.
struct RunLock : FileLock {
  explicit RunLock(const fs::path& run);
};

}  // namespace motesmith
