#pragma once

#include <set>
#include <utility>

#include "base/files.h"

namespace motesmith {

// While it lives, this records each file that its thread reads, so that a remote worker can be sent just
// those.
class FileTrail {
 public:
  FileTrail() : outer_(std::exchange(current_, this)) {}
  ~FileTrail() { current_ = outer_; }
  FileTrail(const FileTrail&) = delete;
  FileTrail& operator=(const FileTrail&) = delete;

  static void note(const fs::path& file) {
    if (current_) current_->files_.insert(file);
  }
  const std::set<fs::path>& files() const { return files_; }

 private:
  static inline thread_local FileTrail* current_ = nullptr;
  FileTrail* outer_;
  std::set<fs::path> files_;
};

}  // namespace motesmith
