#include "data/listing.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/archive.h"
#include "data/storage.h"

namespace motesmith {
namespace {

bool is_ignored(const fs::path& path) {
  static const std::set<std::string> documents{"readme", "license", "licence", "copying", "__macosx"};
  const std::string name = lower_case(path.filename().string());
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with(".toml") ||
         documents.contains(name.substr(0, name.find('.')));
}

void list_below(const fs::path& folder, const fs::path& name, Listing listing, std::vector<fs::path>& files) {
  std::error_code error;
  FolderContents contents = contents_of(folder, error);
  if (error && !listing.skips_unreadable) {
    throw InputError(folder.string(), "cannot list the files: " + error.message(),
                     "Check the path, and the permissions of the folders in it.");
  }
  const bool is_run = std::ranges::count(contents.files, folder / "study.db") > 0;
  if (is_run && !name.empty()) return;
  for (const fs::path& file : contents.files) {
    if (listing.enters_archives && is_archive(file)) {
      contents.folders.push_back(file);
    } else if (!is_ignored(file)) {
      files.push_back(name / file.filename());
    }
  }
  if (--listing.depth == 0) return;
  for (const fs::path& inner : contents.folders) {
    if (!is_ignored(inner)) list_below(inner, name / inner.filename(), listing, files);
  }
}

}  // namespace

std::vector<fs::path> list_files(const fs::path& root, const Listing& listing) {
  std::vector<fs::path> files;
  list_below(root, "", listing, files);
  std::ranges::sort(files);
  return files;
}

}  // namespace motesmith
