#include "data/io/file_account.h"

#include <utility>

namespace motesmith {

FileAccount::FileAccount(const Listed& listed)
    : open_(listed.files),
      count_(static_cast<int>(listed.files.size() + listed.ignored.size() + listed.unopened.size())) {
  skip(listed.ignored, "is hidden, a document, a task file or a search's output");
  for (const fs::path& folder : listed.unopened) skip({folder / ""}, "is a hidden folder, or lies too deep");
}

std::vector<fs::path> FileAccount::take_removed(const std::vector<fs::path>& remaining) {
  std::vector<fs::path> removed;
  if (remaining.size() == open_.size()) return removed;
  for (fs::path& file : std::exchange(open_, {})) {
    const bool remains = open_.size() < remaining.size() && remaining[open_.size()].native() == file.native();
    (remains ? open_ : removed).push_back(std::move(file));
  }
  return removed;
}

void FileAccount::skip_removed(const std::vector<fs::path>& remaining, std::string_view reason) {
  skip(take_removed(remaining), reason);
}

void FileAccount::read_removed(const std::vector<fs::path>& remaining) { take_removed(remaining); }

void FileAccount::skip(const std::vector<fs::path>& files, std::string_view reason) {
  for (const fs::path& file : files) reasons_.emplace(file, reason);
}

void FileAccount::close(const fs::path& root, Sources& sources) && {
  const size_t root_length = (root / "").native().size();
  const auto note_read = [&](const fs::path& file) {
    if (file.native().size() > root_length) reasons_.erase(file.native().substr(root_length));
  };
  for (const Source& source : sources.recordings) {
    if (reasons_.empty()) break;
    note_read(source.annotations);
    for (const SourceFile& file : source.files) {
      for (const fs::path* path : {&file.path, &file.label_array, &file.group_array, &file.label_names})
        note_read(*path);
    }
  }
  for (const auto& [file, reason] : reasons_) sources.skipped.push_back({file.string(), std::string(reason)});
  sources.files_read = count_ - static_cast<int>(reasons_.size());
}

}  // namespace motesmith
