#include "data/io/storage.h"

#include <algorithm>
#include <map>
#include <optional>

#include <fstream>
#include "base/error.h"
#include "base/file_trail.h"
#include "base/input_limits.h"
#include "data/io/archive.h"

namespace motesmith {
namespace {

// Keeps the counts of a file's rows and values within an int.
constexpr int64_t kLargestFileBytes = 2'000'000'000;
constexpr int kDeepestArchive = 3;

// An unpacked archive, with those nested in it that have been opened.
struct Unpacked {
  fs::file_time_type written;
  Expansion expansion;
  std::map<fs::path, ArchiveFiles> archives;
};

thread_local std::map<fs::path, Unpacked> unpacked_archives;

// A location inside an archive.
struct Inside {
  const ArchiveFiles* files = nullptr;
  std::string name;  // It is empty for the archive itself.

  std::string folder() const { return name.empty() ? "" : name + '/'; }
};

Unpacked& unpack_from_disk(const fs::path& path) {
  const fs::path key = fs::absolute(path);
  std::error_code reported_by_reading;
  const fs::file_time_type written = fs::last_write_time(path, reported_by_reading);
  const auto known = unpacked_archives.find(key);
  if (known != unpacked_archives.end() && known->second.written == written) return known->second;
  const std::string bytes = read_within(path, 4 * kLargestFileBytes, "Unpack it, and give the folder.");
  Unpacked fresh{written, Expansion(bytes.size())};
  fresh.archives[""] = unpack(bytes, path.string(), fresh.expansion);
  return unpacked_archives.insert_or_assign(key, std::move(fresh)).first->second;
}

std::optional<Inside> look_inside(const fs::path& path) {
  if (std::ranges::none_of(path, is_archive)) return std::nullopt;
  fs::path walked, below, name;
  Unpacked* outer = nullptr;
  const ArchiveFiles* files = nullptr;
  int depth = 0;
  for (const fs::path& part : path.lexically_normal()) {
    if (part.empty()) continue;
    walked /= part;
    if (!outer) {
      std::error_code unknown;
      if (!is_archive(part) || !fs::is_regular_file(walked, unknown)) continue;
      outer = &unpack_from_disk(walked);
      files = &outer->archives.at("");
      continue;
    }
    below /= part;
    name /= part;
    const auto inner = is_archive(part) ? files->find(name.string()) : files->end();
    if (inner == files->end() || !inner->second) continue;
    if (++depth == kDeepestArchive)
      throw InputError(walked.string(), "archives are nested more than three deep", "Unpack the outer one.");
    if (!outer->archives.contains(below))
      outer->archives.emplace(below, unpack(*inner->second, walked.string(), outer->expansion));
    files = &outer->archives.at(below);
    name.clear();
  }
  return files ? std::optional(Inside{files, name.string()}) : std::nullopt;
}

// "a.zip/../labels.csv" names a file on disk, but the system cannot follow it.
fs::path on_disk(const fs::path& path) {
  return std::ranges::any_of(path, is_archive) ? path.lexically_normal() : path;
}

FolderContents archived_contents(const fs::path& folder, const Inside& inside) {
  FolderContents contents;
  const std::string start = inside.folder();
  for (auto file = inside.files->lower_bound(start);
       file != inside.files->end() && file->first.starts_with(start); ++file) {
    const size_t slash = file->first.find('/', start.size());
    const fs::path entry = folder / file->first.substr(start.size(), slash - start.size());
    std::vector<fs::path>& list = slash == std::string::npos ? contents.files : contents.folders;
    if (list.empty() || list.back() != entry) list.push_back(entry);
  }
  return contents;
}

}  // namespace

bool is_folder(const fs::path& path) {
  const std::optional<Inside> inside = look_inside(path);
  std::error_code unknown;
  if (!inside) return fs::is_directory(on_disk(path), unknown);
  const auto first = inside->files->lower_bound(inside->folder());
  return inside->name.empty() ||
         (first != inside->files->end() && first->first.starts_with(inside->folder()));
}

bool is_file(const fs::path& path) {
  const std::optional<Inside> inside = look_inside(path);
  std::error_code unknown;
  return inside ? inside->files->contains(inside->name) : fs::is_regular_file(on_disk(path), unknown);
}

bool is_empty_file(const fs::path& path) {
  const std::optional<Inside> inside = look_inside(path);
  std::error_code unknown;
  if (!inside) return fs::file_size(on_disk(path), unknown) == 0;
  return inside->files->contains(inside->name) && inside->files->at(inside->name) == "";
}

std::string read_data(const fs::path& path) {
  const std::string cut_it = "Cut it into several recordings.";
  const std::optional<Inside> inside = look_inside(path);
  if (!inside) return read_within(on_disk(path), kLargestFileBytes, cut_it);
  const auto file = inside->files->find(inside->name);
  if (file == inside->files->end())
    throw InputError(path.string(), "the archive has no such file", "Check the path.");
  if (!file->second)
    throw InputError(path.string(), "it is a link, which is not followed in an archive",
                     "Pack the file itself, as tar --dereference does.");
  if (std::ssize(*file->second) > kLargestFileBytes)
    throw InputError(path.string(), "the file is larger than 2 GB", cut_it);
  return *file->second;
}

std::string peek_data(const fs::path& path, size_t count) {
  if (const std::optional<Inside> inside = look_inside(path)) {
    const auto file = inside->files->find(inside->name);
    return file != inside->files->end() && file->second ? file->second->substr(0, count) : "";
  }
  FileTrail::note(on_disk(path));
  std::string start(count, '\0');
  start.resize(std::ifstream(on_disk(path), std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

FolderContents contents_of(const fs::path& folder, std::error_code& error) {
  FolderContents contents;
  if (const std::optional<Inside> inside = look_inside(folder)) {
    contents = archived_contents(folder, *inside);
  } else {
    for (fs::directory_iterator entry(on_disk(folder.empty() ? "." : folder), error);
         !error && entry != end(entry); entry.increment(error)) {
      std::error_code broken_link;
      if (entry->is_directory(broken_link)) contents.folders.push_back(folder / entry->path().filename());
      if (entry->is_regular_file(broken_link)) contents.files.push_back(folder / entry->path().filename());
    }
  }
  std::ranges::sort(contents.files);
  std::ranges::sort(contents.folders);
  return error ? FolderContents() : contents;
}

ArchiveUse::~ArchiveUse() { unpacked_archives.clear(); }

}  // namespace motesmith
