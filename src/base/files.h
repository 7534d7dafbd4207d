#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/janitor.h"

namespace motesmith {

namespace fs = std::filesystem;

// A file that exists only in memory, such as one of an export's sources.
struct TextFile {
  std::string name;
  std::string text;
};

// Returns true if anything has this path, even a dangling symbolic link.
bool is_taken(const fs::path& path);

// The functions that read and write throw an InputError with the path and the system's reason.
std::string read_file(const fs::path& path);
// Writes atomically, so that a reader, a crash or a power cut never sees a partial file. It creates missing
// folders.
void write_file(const fs::path& path, std::string_view contents);
// Writes files that belong together, and removes those named in `obsolete`. A folder that holds nothing else
// is swapped atomically. In any other, the files move one by one, and a Janitor finishes the move if this
// process is killed.
void write_files(const fs::path& folder, const std::vector<TextFile>& files,
                 const std::vector<std::string>& obsolete);

// Returns the system's temporary folder, which TMPDIR may name.
fs::path temporary_root();

// A private folder that is removed with its contents on destruction, or however else the process ends.
class TemporaryFolder {
 public:
  // If the process is killed, the shell script `last_task` runs first, with the folder as $FOLDER.
  explicit TemporaryFolder(const fs::path& parent = temporary_root(), const std::string& last_task = ":",
                           const std::vector<std::string>& arguments = {});
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const fs::path& path() const { return path_; }
  // This is far faster than write_file, since nothing here has to survive a crash.
  void write(const fs::path& name, std::string_view contents) const;

 private:
  fs::path path_;
  Janitor janitor_;
};

}  // namespace motesmith
