#include "data/io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "data/split/split_names.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

constexpr int64_t kMostUnpackedBytes = 8'000'000'000, kFreelyUnpackedBytes = 200'000'000;
constexpr int64_t kMostExpansion = 200, kMostArchivedFiles = 1'000'000;

size_t archive_ending_length(const std::string& name) {
  const std::string lower = lower_case(name);
  for (const std::string_view ending :
       {".zip", ".npz", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"}) {
    if (lower.ends_with(ending) && lower.size() > ending.size()) return ending.size();
  }
  return 0;
}

// libarchive converts names to the thread's character set, and drops those that it cannot convert.
class Utf8Locale {
 public:
  Utf8Locale() : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), previous_(uselocale(own_)) {}
  ~Utf8Locale() {
    uselocale(previous_);
    if (own_) freelocale(own_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t own_, previous_;
};

// Maps a zip's names from their bytes to UTF-8. Windows writes CP437 and macOS UTF-8, and neither says so.
std::map<std::string, std::string> zip_names(std::string_view bytes) {
  std::map<std::string, std::string> names;
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  const std::unique_ptr<zip_t, void (*)(zip_t*)> zip(zip_open_from_source(source, ZIP_RDONLY, nullptr),
                                                     zip_discard);
  if (!zip) zip_source_free(source);
  for (int64_t index = 0; zip && index < zip_get_num_entries(zip.get(), 0); ++index)
    names[zip_get_name(zip.get(), index, ZIP_FL_ENC_RAW)] = zip_get_name(zip.get(), index, ZIP_FL_ENC_GUESS);
  return names;
}

class Unpacker {
 public:
  Unpacker(std::string_view bytes, const std::string& place, Expansion& expansion)
      : place_(place),
        expansion_(expansion),
        names_(zip_names(bytes)),
        reader_(archive_read_new(), archive_read_free) {
    for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                               archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd})
      support(reader_.get());
    check(archive_read_open_memory(reader_.get(), bytes.data(), bytes.size()));
  }

  ArchiveFiles files() && {
    archive_entry* entry = nullptr;
    while (check(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF) {
      if (--expansion_.files_left < 0)
        throw InputError(place_, "it holds over a million files", "Unpack it, and give the folder.");
      const std::string name = inner_path(archive_entry_pathname(entry));
      if (archive_entry_filetype(entry) == AE_IFDIR || name.empty() || name.ends_with('/')) continue;
      if (name.starts_with("__MACOSX/") || fs::path(name).filename().string().starts_with('.')) continue;
      files_[name] = contents_of(entry);
    }
    return std::move(files_);
  }

 private:
  int64_t check(int64_t status) {
    if (status >= 0 || status == ARCHIVE_WARN) return status;
    fail();
  }

  [[noreturn]] void fail() {
    const char* cause = archive_error_string(reader_.get());
    throw InputError(place_, fmt::format("cannot read the archive: {}", cause ? cause : "it is damaged"),
                     "Copy or download it again. Unpack one that has a password, and give the folder.");
  }

  std::string inner_path(const char* stored) const {
    if (!stored)
      throw InputError(place_, "a file's name is not text", "Unpack the archive, and give the folder.");
    std::string name = names_.contains(stored) ? names_.at(stored) : stored;
    std::ranges::replace(name, '\\', '/');
    const fs::path path = fs::path(name).relative_path().lexically_normal();
    if (!path.empty() && *path.begin() == "..")
      throw InputError(place_, in_quotes(name) + " lies outside the archive",
                       "Pack the files again, from a folder that holds them all.");
    return path == "." ? "" : path.string();
  }

  void check_room(int64_t bytes) const {
    if (bytes <= expansion_.bytes_left) return;
    throw InputError(place_,
                     fmt::format("it expands to over {} GB, or to over {} times its size",
                                 kMostUnpackedBytes / 1'000'000'000, kMostExpansion),
                     "If that is right, unpack it and give the folder.");
  }

  std::optional<std::string> contents_of(archive_entry* entry) {
    std::optional<std::string> contents;
    if (const char* twin = archive_entry_hardlink(entry)) {
      if (const auto found = files_.find(inner_path(twin)); found != files_.end()) contents = found->second;
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      // The stated size allows an early refusal, but only the unpacked size can be trusted.
      check_room(archive_entry_size(entry));
      contents.emplace();
      for (int64_t got = 0; (got = archive_read_data(reader_.get(), block_.data(), block_.size())) != 0;) {
        // A wrong checksum is only a warning to libarchive.
        if (got < 0) fail();
        check_room(std::ssize(contents->append(block_, 0, got)));
      }
      contents->shrink_to_fit();
    }
    if (contents) check_room(std::ssize(*contents));
    if (contents) expansion_.bytes_left -= std::ssize(*contents);
    return contents;
  }

  const std::string& place_;
  Expansion& expansion_;
  std::map<std::string, std::string> names_;
  Utf8Locale locale_;
  std::unique_ptr<archive, int (*)(archive*)> reader_;
  std::string block_ = std::string(1 << 16, '\0');
  ArchiveFiles files_;
};

// Strips a folder that holds everything, unless its name marks the files as training or test data.
ArchiveFiles without_wrapping_folder(ArchiveFiles files) {
  if (files.empty()) return files;
  const std::string first = files.begin()->first, folder = first.substr(0, first.find('/') + 1);
  if (folder.empty() || !files.rbegin()->first.starts_with(folder) ||
      parse_split_name(folder.substr(0, folder.size() - 1)))
    return files;
  ArchiveFiles inner;
  for (auto& [name, contents] : files) inner[name.substr(folder.size())] = std::move(contents);
  return inner;
}

}  // namespace

bool is_archive(const fs::path& path) { return archive_ending_length(path.filename().string()) > 0; }

fs::path without_archive_endings(const fs::path& path) {
  fs::path plain;
  for (const fs::path& part : path) {
    const std::string name = part.string();
    plain /= name.substr(0, name.size() - archive_ending_length(name));
  }
  return plain;
}

Expansion::Expansion(size_t archive_bytes)
    : bytes_left(std::clamp(kMostExpansion * static_cast<int64_t>(archive_bytes), kFreelyUnpackedBytes,
                            kMostUnpackedBytes)),
      files_left(kMostArchivedFiles) {}

ArchiveFiles unpack(std::string_view bytes, const std::string& place, Expansion& expansion) {
  return without_wrapping_folder(Unpacker(bytes, place, expansion).files());
}

}  // namespace motesmith
