#pragma once

namespace motesmith {

// Sole use of an open file, folder or device, among threads and processes. It holds under any of the file's
// names, leaves no file of its own, and ends with its process.
class FileLock {
 public:
  // Takes over the descriptor, and waits up to `patience_s` for another holder to go.
  explicit FileLock(int descriptor, double timeout_s = 0);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  // Also on a file system that has no locks, which would otherwise be of no use at all.
  bool is_held() const { return is_held_; }
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
  bool is_held_ = true;
};

}  // namespace motesmith
