#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <set>
#include <system_error>

#include "base/error.h"
#include "base/file_trail.h"
#include "base/hash.h"

namespace motesmith {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

void check_written(const fs::path& path, std::error_code error) {
  if (!error) return;
  throw InputError(path.string(), "cannot write: " + error.message(),
                   "Check the folder's permissions and free space, or choose another place.");
}

std::error_code write_plainly(const fs::path& path, std::string_view contents) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) return error;
  std::ofstream file(path, std::ios::binary);
  file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  file.close();
  return file ? std::error_code() : last_error();
}

// Some file systems cannot sync a folder, so only a file's failure counts.
std::error_code flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return last_error();
  const std::error_code error = fsync(descriptor) == 0 ? std::error_code() : last_error();
  close(descriptor);
  return error;
}

// Errors name the place in `folder` that a file is meant for.
void stage(const fs::path& staging, const std::vector<TextFile>& files, const fs::path& folder) {
  for (const TextFile& file : files)
    check_written(folder / file.name, write_plainly(staging / file.name, file.text));
  for (const TextFile& file : files) check_written(folder / file.name, flush_to_disk(staging / file.name));
  flush_to_disk(staging);
}

bool holds_only(const fs::path& folder, const std::set<fs::path>& names) {
  return std::all_of(
      fs::directory_iterator(folder), fs::directory_iterator(),
      [&](const fs::directory_entry& entry) { return names.contains(entry.path().filename()); });
}

// Returns false if the folder cannot be swapped: a mount point, one in a read-only parent, or one on NFS.
bool swap_whole(const fs::path& given, const std::vector<TextFile>& files,
                const std::vector<std::string>& obsolete) {
  fs::path folder = fs::weakly_canonical(fs::absolute(given));
  if (!folder.has_filename()) folder = folder.parent_path();
  std::set<fs::path> names(obsolete.begin(), obsolete.end());
  for (const TextFile& file : files) names.insert(file.name);
  const bool exists = is_taken(folder);
  std::error_code error;
  // Swapping the current folder would strand the user's shell in the old one.
  if (exists && (!fs::is_directory(folder) || access(folder.c_str(), W_OK) != 0 ||
                 fs::equivalent(folder, ".", error) || !holds_only(folder, names)))
    return false;
  fs::create_directories(folder.parent_path(), error);
  if (access(folder.parent_path().c_str(), W_OK) != 0) return false;

  const TemporaryFolder staging(folder.parent_path());
  const fs::path other = staging.path() / "new";
  stage(other, files, given);
  if (exists) {
    fs::permissions(other, fs::status(folder).permissions(), error);
    // Staging takes a while, so another file may have arrived since the first check.
    if (!holds_only(folder, names)) return false;
  }
  if (renameat2(AT_FDCWD, other.c_str(), AT_FDCWD, folder.c_str(), exists ? RENAME_EXCHANGE : 0) != 0)
    return false;
  flush_to_disk(folder.parent_path());
  return true;
}

// Returns the reason why files cannot be written into `folder`, without creating it.
std::error_code obstacle_to_writing(fs::path folder) {
  while (!is_taken(folder)) folder = folder.parent_path();
  if (!fs::is_directory(folder)) return std::make_error_code(std::errc::not_a_directory);
  return access(folder.c_str(), W_OK) == 0 ? std::error_code() : last_error();
}

void move_in(const fs::path& folder, const std::vector<TextFile>& files,
             const std::vector<std::string>& obsolete) {
  const fs::path place = fs::absolute(folder / ".");
  std::error_code error;
  fs::create_directories(place, error);
  check_written(folder / files.at(0).name, error);
  const TemporaryFolder staging(
      folder.empty() ? place : folder,
      R"([ -d "$FOLDER/ready" ] && cd "$FOLDER/.." && rm -f -- "$@" && cd "$FOLDER/ready" && )"
      R"(find . -type d -exec mkdir -p ../../{} ';' && find . -type f -exec mv -f {} ../../{} ';')",
      obsolete);
  const fs::path ready = staging.path() / "ready";
  stage(staging.path() / "new", files, folder);
  std::set<fs::path> parents;
  for (const TextFile& file : files) parents.insert(fs::path(file.name).parent_path());
  for (const fs::path& parent : parents) check_written(folder / parent, obstacle_to_writing(place / parent));
  // Nothing of the user's changes before this rename. After it, the janitor would finish the move.
  fs::rename(staging.path() / "new", ready, error);
  check_written(folder, error);
  for (const std::string& name : obsolete) fs::remove(place / name);
  for (const fs::path& parent : parents) {
    fs::create_directories(place / parent, error);
    check_written(folder / parent, error);
  }
  for (const TextFile& file : files) {
    fs::rename(ready / file.name, place / file.name, error);
    check_written(folder / file.name, error);
  }
  for (const fs::path& parent : parents) flush_to_disk(place / parent);
}

std::string unguessable_name() {
  std::random_device source;
  return "motesmith-" + hash_digits(std::uniform_int_distribution<uint64_t>()(source));
}

}  // namespace

bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  const std::error_code error = file ? std::make_error_code(std::errc::is_a_directory) : last_error();
  if (!file || fs::is_directory(path)) {
    throw InputError(path.string(), "cannot read: " + error.message(), "Check the path and its permissions.");
  }
  FileTrail::note(path);
  // A file of known size takes one read. A pipe has no size, and a log may still be growing.
  std::error_code no_size;
  const uintmax_t size = fs::file_size(path, no_size);
  std::string contents(no_size ? 0 : size, '\0');
  contents.resize(file.read(contents.data(), std::ssize(contents)).gcount());
  return std::move(contents.append(std::istreambuf_iterator<char>(file), {}));
}

void write_file(const fs::path& path, std::string_view contents) {
  move_in(path.parent_path(), {{path.filename(), std::string(contents)}}, {});
}

void write_files(const fs::path& folder, const std::vector<TextFile>& files,
                 const std::vector<std::string>& obsolete) {
  if (folder.empty() || !swap_whole(folder, files, obsolete)) move_in(folder, files, obsolete);
}

fs::path temporary_root() {
  const char* given = std::getenv("TMPDIR");
  return given && *given != '\0' ? given : "/tmp";
}

// The janitor starts before the folder exists, so that a kill can never leave it behind. It removes the
// folder twice, since a tool that dies with us may add a last file.
TemporaryFolder::TemporaryFolder(const fs::path& parent, const std::string& last_task,
                                 const std::vector<std::string>& arguments)
    : path_(fs::absolute(parent / unguessable_name())),
      janitor_(last_task + R"(; rm -rf "$FOLDER" || { sleep 1; rm -rf "$FOLDER"; })", path_, arguments) {
  if (mkdir(path_.c_str(), S_IRWXU) != 0) check_written(parent, last_error());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TemporaryFolder::write(const fs::path& name, std::string_view contents) const {
  if (const std::error_code error = write_plainly(path_ / name, contents)) {
    throw InputError((path_ / name).string(), "cannot write: " + error.message(),
                     "Free some space there, or set TMPDIR to another folder.");
  }
}

}  // namespace motesmith
