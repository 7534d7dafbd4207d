#pragma once

#include "base/files.h"

namespace motesmith {

// Throws an InputError if one of these names is taken by a file that `model`'s export may not replace.
void check_export_names(const fs::path& folder, const std::vector<std::string>& names,
                        const std::string& model = "model");

struct WrittenExport {
  std::vector<std::string> files;
  std::vector<std::string> warnings;  // These report the user's edited files, and where they are now.
};

// Writes an export atomically. It replaces only `model`'s own unedited files, and throws an InputError first
// if any other file is in the way. There are two exceptions: the README takes another name, and an edited
// example is kept. Files that an earlier export of `model` left, in any format, are removed unless they were
// edited.
WrittenExport write_export(const fs::path& folder, const std::string& model, std::vector<TextFile> files);

}  // namespace motesmith
