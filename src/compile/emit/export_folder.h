#pragma once

#include "base/files.h"

namespace motesmith {

// Throws an InputError if one of these names is taken by a file that `model`'s export may not replace.
void check_export_names(const fs::path& folder, const std::vector<std::string>& names,
                        const std::string& model = "model");

struct WrittenExport {
  std::vector<std::string> files;
  std::vector<std::string> warnings;  // of the user's edits, and where those are now
};

// Replaces only `model`'s own unedited files, all or none, and throws an InputError first if any other is in
// the way. A README gives way instead, and an edited example stays. What an earlier export of `model` left,
// in any format, is removed unless it was edited.
WrittenExport write_export(const fs::path& folder, const std::string& model, std::vector<TextFile> files);

}  // namespace motesmith
