#pragma once

namespace motesmith {

// An exclusive lock on an open file, folder or device, among threads and processes. It holds under any of the
// file's names, leaves no lock file behind, and is released when its process ends.
class FileLock {
 public:
  // Takes ownership of the descriptor, and waits up to `timeout_s` for another holder to release it.
  explicit FileLock(int descriptor, double timeout_s = 0);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  // A file system without locks counts as held, since it could otherwise not be used at all.
  bool is_held() const { return is_held_; }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
  bool is_held_ = true;
};

}  // namespace motesmith
