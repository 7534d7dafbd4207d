#pragma once

#include <set>
#include <utility>

#include "base/files.h"

namespace motesmith {

// Notes each file that this thread reads while it lives, so that another machine can be given just those.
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
