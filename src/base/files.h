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

// By anything, even a link that leads nowhere.
bool is_taken(const fs::path& path);

// These throw InputError with the path and the system's reason.
std::string read_file(const fs::path& path);
// Creates missing folders. A reader, a crash or a power cut sees the old contents or the new, never a part.
void write_file(const fs::path& path, std::string_view contents);
// Likewise for files that belong together; those named in `obsolete` go. A folder that holds nothing else is
// swapped whole. In any other the files move one by one, and a janitor finishes that if we are killed.
void write_files(const fs::path& folder, const std::vector<TextFile>& files,
                 const std::vector<std::string>& obsolete);

// The system's, which TMPDIR may name.
fs::path temporary_root();

// A private folder that is removed, with its contents, on destruction or however the process ends.
class TemporaryFolder {
 public:
  // If the process is killed, the shell script `last_task` runs first, with the folder as $FOLDER.
  explicit TemporaryFolder(const fs::path& parent = temporary_root(), const std::string& last_task = ":",
                           const std::vector<std::string>& arguments = {});
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const fs::path& path() const { return path_; }
  // Far quicker than write_file, since nothing here has to outlast a crash.
  void write(const fs::path& name, std::string_view contents) const;

 private:
  fs::path path_;
  Janitor janitor_;
};

}  // namespace motesmith
