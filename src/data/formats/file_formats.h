#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace motesmith {

struct ReadRequest;
struct Series;

struct FileFormat {
  enum class Holds { numbers, sound, pictures };

  std::vector<std::string> extensions;
  Holds holds;
  Series (*read)(const ReadRequest&) = nullptr;
  // A format with no reader has a name, and a way to convert a file of it.
  std::string name, conversion;
  // If it is not empty, every file of the format starts with it. Other files with its extension are text.
  std::string signature;
};

// Returns null for an unknown extension.
const FileFormat* format_of(const fs::path& file);
// Returns the format to read the file in, which a signature decides where the extension does not.
const FileFormat& format_to_read(const fs::path& file);
bool is_readable_format(const fs::path& file);
// Throws an InputError that names the file's format, and says how to convert it.
[[noreturn]] void refuse_format(const fs::path& file);

// Notes come in some formats that recordings do too.
bool may_be_note(const fs::path& file);

// Keeps in `files` those of the most common format that can be read. Returns the files of other formats, and
// any archives.
std::vector<fs::path> keep_commonest_format(const fs::path& root, std::vector<fs::path>& files);

// Returns those of `others` that look like more recordings of the kind that is `read`.
std::vector<fs::path> likely_recordings(const std::vector<fs::path>& others,
                                        const std::vector<fs::path>& read);

// Returns ".csv, .tsv, ..." for a message.
std::string readable_extensions();

}  // namespace motesmith
