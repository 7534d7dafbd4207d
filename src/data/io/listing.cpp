#include "data/io/listing.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "data/io/archive.h"
#include "data/io/storage.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// license.txt is a document, but license.1.txt and license.wav are recordings of that label.
bool is_document(const std::string& name) {
  static const std::set<std::string> stems{"readme", "license", "licence", "copying"};
  static const std::set<std::string> recordings{".csv",  ".tsv", ".wav", ".flac", ".ogg",
                                                ".opus", ".mp3", ".npy", ".npz",  ".cbor"};
  return stems.contains(name.substr(0, name.find('.'))) && !recordings.contains(extension_of(name)) &&
         name.find_first_of("0123456789") == std::string::npos;
}

bool is_ignored_file(const fs::path& file) {
  const std::string name = lower_case(file.filename().string());
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with(".toml") || is_document(name);
}

bool is_kept_by_a_tool(const fs::path& folder) {
  static const std::set<std::string> names{"__macosx", ".git", ".ipynb_checkpoints", ".venv", ".dvc", ".svn"};
  return names.contains(lower_case(folder.filename().string()));
}

bool is_left_by_a_search(const fs::path& path) {
  static const std::set<std::string> names{"study.db", "study.db-journal", "report.html", "best.rules",
                                           "export"};
  return names.contains(path.filename().string());
}

void list_below(const fs::path& folder, const fs::path& name, Listing listing, Listed& listed) {
  std::error_code error;
  FolderContents contents = contents_of(folder, error);
  if (error && !listing.skips_unreadable) {
    throw InputError(folder.string(), "cannot list the files: " + error.message(),
                     "Check the path, and the permissions of the folders in it.");
  }
  const bool is_run = std::ranges::count(contents.files, folder / "study.db") > 0;
  if (is_run && !name.empty()) listed.runs.push_back(name);
  for (const fs::path& file : contents.files) {
    if (listing.enters_archives && is_archive(file)) {
      contents.folders.push_back(file);
    } else {
      const bool is_ignored = is_ignored_file(file) || (is_run && is_left_by_a_search(file));
      (is_ignored ? listed.ignored : listed.files).push_back(name / file.filename());
    }
  }
  --listing.depth;
  for (const fs::path& inner : contents.folders) {
    if (is_kept_by_a_tool(inner) || (is_run && is_left_by_a_search(inner) && is_file(inner / "model.h"))) {
      listed.ignored.push_back(name / inner.filename() / "");
    } else if (listing.depth == 0 || inner.filename().string().starts_with('.')) {
      listed.unopened.push_back(name / inner.filename());
    } else {
      list_below(inner, name / inner.filename(), listing, listed);
    }
  }
}

}  // namespace

Listed list_folder(const fs::path& root, const Listing& listing) {
  Listed listed;
  list_below(root, "", listing, listed);
  std::ranges::sort(listed.files);
  return listed;
}

}  // namespace motesmith
