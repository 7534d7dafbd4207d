#pragma once

#include <string_view>
#include <vector>

#include "data/io/listing.h"
#include "data/io/sources.h"

namespace motesmith {

// Follows a list of files as steps remove some, so that each file ends as read, or as skipped for a reason.
class FileAccount {
 public:
  FileAccount() = default;
  explicit FileAccount(const Listed& listed);

  // These say what became of the files that have left the list since the last call. `remaining` must have
  // kept its order.
  void skip_removed(const std::vector<fs::path>& remaining, std::string_view reason);
  void read_removed(const std::vector<fs::path>& remaining);

  // Gives the reason for some files, whatever becomes of the others that leave with them.
  void skip(const std::vector<fs::path>& files, std::string_view reason);

  // Fills in `files_read` and `skipped`. A file that a recording names was read, whatever was said of it.
  void close(const fs::path& root, Sources& sources) &&;

 private:
  std::vector<fs::path> take_removed(const std::vector<fs::path>& remaining);

  std::vector<fs::path> open_;
  int count_ = 0;
  std::map<fs::path, std::string_view> reasons_;
};

}  // namespace motesmith
